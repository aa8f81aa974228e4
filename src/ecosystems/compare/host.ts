// Runs the cases package/previous and host/previous.
import { type Break, type Changes, type Compared, joinChanges } from '../../core/changes.js';
import { hostTypeOf } from '../../core/ecosystem.js';
import type { Case, Setup } from '../../core/generated/types.js';
import type { Host, RunContext } from '../../core/host.js';
import type { Observation } from '../../core/observation.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import { remembered } from '../../core/remember.js';
import { observeChanges } from './findings.js';
import { internalNamesOf } from './internal-names.js';
import { whyBreaksAreAllowed } from './versions.js';

export interface Previous {
  subject: Subject;
  /** Whether the user named it. If so, a failure to set it up is a harness error. */
  isNamed: boolean;
  /** The release before that one. It is fetched only when a break would otherwise be an error. */
  earlier(): Promise<Subject | undefined>;
}

type Compare = (previous: Subject, current: Subject) => Promise<Compared>;

/** Hosts share one install for each context, so each release has one context in a run. */
const contexts = new WeakMap<Subject, RunContext>();

/** Wraps a host so that it compares. Its own workspace only tells the record where the comparison ran. */
export function comparingHosts(previous: Previous): (host: Host, context: RunContext, setup: Setup) => Host {
  return (host, context, setup) => ({
    async open(testCase, arm) {
      const compare = comparerFor(testCase, setup, context);
      const perform = (): Promise<Observation> =>
        observe(compare, context.subject, previous, setup.previous?.bumped_to);
      return { ...(await host.open(testCase, arm)), perform };
    },
  });
}

function comparerFor({ layer }: Case, { host }: Setup, context: RunContext): Compare {
  const { ecosystems } = context;
  const byFiles: Compare = async (previous, current) =>
    joinChanges(
      ...(await Promise.all(ecosystems.map(async (each) => (await each.compare?.(previous, current)) ?? {}))),
    );
  const onHost = layer === 'host' ? hostTypeOf(ecosystems, host) : undefined;
  const contextOf = (subject: Subject): RunContext => {
    if (subject === context.subject) return context;
    return remembered(contexts, subject, () => ({ ...context, subject }));
  };
  return (previous, current) =>
    onHost?.compare?.(contextOf(previous), contextOf(current), host) ?? byFiles(previous, current);
}

async function observe(
  compare: Compare,
  current: Subject,
  previous: Previous,
  bumpedTo: string | undefined,
): Promise<Observation> {
  const { release } = previous.subject;
  const compared = await compare(previous.subject, current);
  if ('failure' in compared) return compared.failure;
  if ('skipped' in compared) {
    if (typeof compared.skipped !== 'string' && previous.isNamed) throw compared.skipped;
    const skipped = typeof compared.skipped === 'string' ? compared.skipped : compared.skipped.message;
    return {
      untested: [`The comparison with ${releaseLabel(release)}: ${skipped}.`],
      comparison: { previous: release, skipped, breaks: [], doubtful: [], added: [] },
    };
  }

  const isInternal = internalNamesOf(previous.subject);
  const breaks = compared.breaks.map((each) =>
    doubting(each, each.name?.split('.').some(isInternal), 'it was marked as internal or unstable'),
  );
  const wouldFail =
    bumpedTo !== undefined && !whyBreaksAreAllowed(release.version, bumpedTo) && breaks.some(isCertain);
  const earlier = wouldFail ? await previous.earlier() : undefined;
  const isWithdrawal = earlier && (await withdrawals(compare, earlier, previous.subject, current));
  const doubt = `${releaseLabel(release)} had only just added it, and this release mends what that one broke`;
  const changes = { ...compared, breaks: breaks.map((each) => doubting(each, isWithdrawal?.(each), doubt)) };
  return observeChanges(changes, { previous: release, earlier: earlier?.release }, bumpedTo);
}

/**
 * A release that mends a break may take back what came with that break. Such a loss is one that users of the
 * release before the breaking one do not meet. Undefined when this release is no such mend.
 */
async function withdrawals(
  compare: Compare,
  earlier: Subject,
  previous: Subject,
  current: Subject,
): Promise<((loss: Break) => boolean) | undefined> {
  const broken = await compare(earlier, previous);
  if (!hasRun(broken) || !broken.breaks.some(isCertain)) return undefined;
  const remaining = await compare(earlier, current);
  if (!hasRun(remaining)) return undefined;
  const isGone = ({ what }: Break): boolean => !remaining.breaks.some((other) => other.what === what);
  return broken.breaks.filter(isCertain).some(isGone) ? isGone : undefined;
}

function hasRun(compared: Compared): compared is Changes {
  return 'breaks' in compared;
}

function isCertain({ doubt }: Break): boolean {
  return doubt === undefined;
}

function doubting(loss: Break, isDoubtful: boolean | undefined, doubt: string): Break {
  return isDoubtful && isCertain(loss) ? { ...loss, doubt } : loss;
}
