import { randomBytes } from 'node:crypto';
import { claimKey } from '../core/assessment.js';
import { sha256 } from '../core/digest.js';
import type {
  Digest,
  FixtureFile,
  Isolation,
  Plan,
  Policy,
  PreviousChoice,
  Work,
} from '../core/generated/types.js';
import { groupBy } from '../core/group.js';
import { VERSION } from '../core/product.js';
import type { Subject } from '../core/subject.js';
import { sourcesLabel } from '../ledger/records/builds.js';
import { fileListOf } from '../ledger/records/file-list.js';
import type { Taken } from '../ledger/records/read.js';
import { mapTexts } from '../core/json.js';
import { storedSources } from '../subject/sources.js';
import type { Trial } from './select.js';

/** What a run sets out to do. A working tree has no archive. */
export interface RunRequest {
  subject: Pick<Subject, 'release' | 'files' | 'leftOut' | 'sources' | 'fromRegistry'> & {
    archiveSha256?: Digest;
  };
  companions?: readonly Pick<Subject, 'release' | 'sources'>[];
  previous?: PreviousChoice;
  policy: Policy;
  work: Work;
  trials: readonly Trial[];
  shard?: string;
  hasConfig?: boolean;
}

export interface DraftPlan {
  plan: Plan;
  /** The contents of the evidence files that it names. */
  files: string[];
}

export function draftPlan(
  request: RunRequest,
  isolation: Isolation,
  mask: (text: string) => string,
): DraftPlan {
  const { subject, companions = [], work, trials } = request;
  const builds = [subject, ...companions].flatMap(({ release, sources }): [string, string][] =>
    sources ? [[sourcesLabel(release.digest), JSON.stringify(storedSources(sources))]] : [],
  );
  const evidence = {
    ...Object.fromEntries(builds),
    work: storedWork(work, mask),
    taken: JSON.stringify(takenBy(trials)),
    files: JSON.stringify(fileListOf(subject.files)),
  };
  const plan: Plan = {
    date: new Date().toISOString(),
    nonce: randomBytes(16).toString('hex'),
    proofledger: VERSION,
    subject: subject.release,
    left_out: [...subject.leftOut],
    with: companions.map(({ release }) => release),
    previous: request.previous,
    from_registry: subject.fromRegistry,
    policy: request.policy,
    environment: { os: process.platform, arch: process.arch, node: process.versions.node, isolation },
    claims: work.claims.length,
    results: trials.length,
    shard: request.shard,
    configured: request.hasConfig || undefined,
    evidence: Object.fromEntries(Object.entries(evidence).map(([label, text]) => [label, sha256(text)])),
  };
  return { plan, files: Object.values(evidence) };
}

function takenBy(trials: readonly Trial[]): Taken {
  return [...groupBy(trials, ({ claim }) => claimKey(claim)).values()].map((own) => {
    const { id, host, case: testCase, setup } = (own[0] as Trial).claim;
    return { id, host, case: testCase, setup, results: own.length };
  });
}

/**
 * The work as a plan stores it: verbatim, so that it can be run again, unless a passed secret is written in it.
 * A case that had one masked no longer has its digest, and so cannot be replayed.
 */
export function storedWork(work: Work, mask: (text: string) => string): string {
  const claims = work.claims.map((claim) => ({ ...claim, untested: claim.untested.map(mask) }));
  const fixtures = Object.entries(work.fixtures).map(([digest, files]) => [
    digest,
    files.map((file) => maskFile(file, mask)),
  ]);
  return JSON.stringify({
    claims,
    cases: mapTexts(work.cases, mask),
    setups: mapTexts(work.setups, mask),
    fixtures: Object.fromEntries(fixtures) as Work['fixtures'],
    dev_versions: work.dev_versions,
  });
}

function maskFile(file: FixtureFile, mask: (text: string) => string): FixtureFile {
  if (file.base64 === undefined) return file;
  const text = Buffer.from(file.base64, 'base64').toString();
  const masked = mask(text);
  return masked === text ? file : { ...file, base64: Buffer.from(masked).toString('base64') };
}
