import { valid } from 'semver';
import { claimKey } from '../../core/assessment.js';
import { digestOfJson } from '../../core/digest.js';
import type { Case, Claim, Digest, Finding, Result, Setup, Work } from '../../core/generated/types.js';
import { listOf } from '../../core/option-checks.js';
import type { Grants } from '../../core/options.js';
import type { Skipped } from '../../core/run-events.js';
import { isDigestOf } from '../../plan/config/fixture.js';
import { needsModel } from '../../plan/behavior.js';
import { addClaim, emptyWork } from '../../plan/work.js';
import { leaveOut } from '../../subject/own-files.js';
import type { SoundExport } from './check.js';

/**
 * The export's claims as its plans stored them, less those that cannot or may not run here.
 * `isAnswered` tells whether there is a model, or a session, for a claim's prompt.
 */
export function recordedWork(
  exported: SoundExport,
  recorded: ReadonlyMap<string, readonly Result[]>,
  grants: Grants,
  isAnswered: (claim: Claim) => boolean,
): { work: Work; skipped: Skipped[] } {
  const work = emptyWork();
  const skipped: Skipped[] = [];
  for (const claim of exported.basis.claims) {
    const own = exported.works.find((candidate) => defines(candidate, claim));
    const reason =
      whyIncomparable(recorded.get(claimKey(claim)) ?? [], exported) ??
      lacksPrevious(own?.setups[claim.setup], exported) ??
      lacksAnswers(own?.cases[claim.case], isAnswered(claim)) ??
      take(claim, own, work, grants);
    if (reason) skipped.push({ id: claim.id, host: claim.host, reason });
  }
  return { work, skipped };
}

/** A run on a checkout also reads its git tags and proofledger's own files, and an archive has neither. */
function whyIncomparable(trials: readonly Result[], { basis }: SoundExport): string | undefined {
  if (trials.length === 0) return 'the export has no result for it';
  const isOfCheckout = ({ code, path = '' }: Finding): boolean =>
    code === 'version-tag-mismatch' || leaveOut([path], basis.left_out).kept.length === 0;
  const failedOnCheckout = ({ result, observed_evidence: { findings } }: Result): boolean => {
    const errors = findings.filter(({ severity }) => severity === 'error');
    return result === 'fail' && errors.length > 0 && errors.every(isOfCheckout);
  };
  return trials.every(failedOnCheckout)
    ? "it failed on its author's checkout, in what the archive does not hold"
    : undefined;
}

/** Whether a stored plan holds all that it takes to run a claim again. */
export function defines({ cases, setups, fixtures }: Work, claim: Claim): boolean {
  const holds = (table: Record<Digest, object>, digest: Digest): boolean =>
    digestOfJson(table[digest] ?? {}) === digest;
  const fixture = cases[claim.case]?.fixture;
  return (
    holds(cases, claim.case) &&
    holds(setups, claim.setup) &&
    (fixture === undefined || isDigestOf(fixtures[fixture] ?? [], fixture))
  );
}

/** Adds a claim to the work, or says why not. */
function take(claim: Claim, own: Work | undefined, work: Work, grants: Grants): string | undefined {
  const [testCase, setup] = [own?.cases[claim.case], own?.setups[claim.setup]];
  if (!own || !testCase || !setup) return 'its definition was withheld, or had a secret masked in it';
  const { name, version, network } = setup.host;
  // The version goes to npm, which would also take an address or another package there.
  if (
    version !== undefined &&
    !setup.host.commands &&
    valid(version) !== version &&
    !(name === 'node' && /^\d+$/.test(version))
  )
    return 'its host has no exact version';
  const obstacle = obstacleTo({ ...testCase, network: network || testCase.network }, grants);
  if (obstacle) return obstacle;
  addClaim(work, testCase, setup);
  if (testCase.fixture) work.fixtures[testCase.fixture] = own.fixtures[testCase.fixture] ?? [];
  if (testCase.suite) work.dev_versions = { ...work.dev_versions, ...own.dev_versions };
  return undefined;
}

function obstacleTo({ start, network, pass_env = [] }: Case, grants: Grants): string | undefined {
  const denied = pass_env.filter((name) => !listOf(grants.passEnv)?.includes(name));
  if (start === 'in-place') return "it runs in its author's working tree";
  if (network && !grants.network) return 'it asks for the network, which --network allows';
  if (denied.length === 0) return undefined;
  return `it asks for your variables, which ${denied.map((name) => `--pass-env ${name}`).join(' ')} allows`;
}

function lacksAnswers(testCase: Case | undefined, isAnswered: boolean): string | undefined {
  if (!testCase || isAnswered || !needsModel(testCase)) return undefined;
  return "it needs its author's model, since the export holds no whole session of it; --model names your own";
}

function lacksPrevious(setup: Setup | undefined, { previous }: SoundExport): string | undefined {
  const isMissing = setup?.previous !== undefined && setup.previous.digest !== previous[0]?.release.digest;
  return isMissing ? 'the export does not carry the release that it compared with' : undefined;
}
