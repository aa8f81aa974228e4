import { randomBytes } from 'node:crypto';
import { claimKey } from '../core/assessment.js';
import { sha256 } from '../core/digest.js';
import type { Digest, Isolation, Plan, Policy, Release, Work } from '../core/generated/types.js';
import { groupBy } from '../core/group.js';
import { VERSION } from '../core/product.js';
import type { Subject } from '../core/subject.js';
import { fileListOf } from '../ledger/records/file-list.js';
import type { Taken } from '../ledger/records/read.js';
import { storedWork } from '../ledger/records/stored-work.js';
import type { Trial } from './select.js';

/** What a run sets out to do. A working tree has no archive. */
export interface RunRequest {
  subject: Pick<Subject, 'release' | 'files' | 'leftOut'> & { archiveSha256?: Digest };
  companions?: readonly Release[];
  policy: Policy;
  work: Work;
  trials: readonly Trial[];
  shard?: string;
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
  const { subject, work, trials } = request;
  const evidence = {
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
    with: [...(request.companions ?? [])],
    policy: request.policy,
    environment: { os: process.platform, arch: process.arch, node: process.versions.node, isolation },
    claims: work.claims.length,
    results: trials.length,
    shard: request.shard,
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
