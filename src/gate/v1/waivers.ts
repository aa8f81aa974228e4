import { pathMatcher } from '../../checks/path-matcher.js';
import type { Claim, Waiver } from '../../core/generated/types.js';
import type { Steps } from './steps.js';
import type { Trial } from './trials.js';

/** Something that stands against a claim. One with no code or path can be waived only with the whole case. */
interface Fault {
  code?: string;
  path?: string;
}

/** The waivers that between them match every fault of a claim; none if any fault is left. */
export function waiversFor(
  claim: Claim,
  trials: readonly Trial[],
  { isPaired, waivers }: { isPaired: boolean; waivers: readonly Waiver[] },
  steps: Steps,
): Waiver[] {
  const own = waivers.filter(
    (waiver) =>
      pathMatcher([waiver.case])(claim.id) && steps.namesHost(waiver.host ?? claim.host, claim, trials),
  );
  // A harness error means that evidence is missing, which no waiver excuses.
  if (own.length === 0 || trials.some(({ record }) => record.reason === 'harness')) return [];
  const faults = [...trials.flatMap(faultsOf), ...(isPaired ? [] : [{ code: 'unpaired' }])];
  const matchers = own.map((waiver) => ({ waiver, matches: matcherOf(waiver) }));
  if (!faults.every((fault) => matchers.some(({ matches }) => matches(fault)))) return [];
  return matchers.filter(({ matches }) => faults.some(matches)).map(({ waiver }) => waiver);
}

function faultsOf({ record, result }: Trial): Fault[] {
  if (result === 'pass') return [];
  if (result === 'partial') return [{ code: record.reason }];
  const { checks, findings, errors_total } = record.observed_evidence;
  const errors = findings.filter(({ severity }) => severity === 'error');
  const hasMore =
    errors.length === 0 || errors.length < errors_total || checks.some(({ ok }) => ok === false);
  return [...errors, ...(hasMore ? [{}] : [])];
}

function matcherOf({ code, path }: Waiver): (fault: Fault) => boolean {
  const matchesPath = path === undefined ? undefined : pathMatcher([path]);
  return (fault) =>
    (code === undefined || code === fault.code) &&
    (!matchesPath || (fault.path !== undefined && matchesPath(fault.path)));
}
