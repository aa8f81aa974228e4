import { type Attested, claimKey, type InterruptedRun, type UnfinishedWork } from '../../core/assessment.js';
import type {
  Digest,
  Plan,
  ReadBack,
  Release,
  Result,
  Schemas,
  Verdict,
} from '../../core/generated/types.js';
import { parseJson } from '../../core/json.js';
import { type Entry, mayConfirm } from '../entry.js';
import { readEvidence } from '../evidence.js';
import { type Reading, readLedger, type ReadOptions } from '../read.js';
import { Contents } from './contents.js';
import { relevantTo } from './relevance.js';
import { RunTally } from './run-tally.js';

/** What a ledger holds about one release, and about other bytes of the same name. */
export interface ReleaseRecords {
  reading: Reading;
  plans: Attested<Plan>[];
  /** All on these bytes. Of other bytes, the failures of this version and the latest few of each case and host. */
  results: Attested<Result>[];
  verdicts: Attested<Verdict>[];
  /** What a registry served for these bytes, by trusted keys, oldest first. */
  readBacks: ReadBack[];
  interrupted: InterruptedRun[];
  unfinished: UnfinishedWork[];
}

/**
 * Checks every seal, and the records and evidence that bear on the release as an audit would.
 * Nothing counts as trusted in a ledger that is damaged, or whose last seal is not.
 */
export async function readReleaseRecords(
  dir: string,
  release: Release,
  options: Pick<ReadOptions, 'trust' | 'since' | 'memory'>,
): Promise<ReleaseRecords> {
  const plans: Entry<Plan>[] = [];
  const results: Entry<Result>[] = [];
  const verdicts: Entry<Verdict>[] = [];
  const readBacks: Entry<ReadBack>[] = [];
  const contents = new Contents(dir);
  const runs = new RunTally();
  const read = await readLedger(dir, {
    ...options,
    keep: relevantTo(release),
    visit(entry) {
      if (entry.subject.some(({ digest }) => digest['gitTree'] === release.digest))
        contents.checkEvidenceOf(entry);
      if (!contents.isSound(entry)) return;
      runs.add(entry);
      if (isA(entry, 'result')) results.push(entry);
      else if (isA(entry, 'plan')) plans.push(entry);
      else if (isA(entry, 'verdict')) verdicts.push(entry);
      else if (isA(entry, 'read-back')) readBacks.push(entry);
    },
  });
  const faults = contents.findings(read.head);
  const reading =
    faults.length === 0 ? read : { ...read, intact: false, findings: [...faults, ...read.findings] };
  const attested = <Predicate>(entry: Entry<Predicate>): Attested<Predicate> => ({
    index: entry.index,
    id: entry.id,
    signer: entry.signer,
    predicate: entry.predicate,
    trusted: entry.trusted && reading.trusted && reading.intact,
    retired: reading.isRetired(entry),
    mayConfirm: mayConfirm(entry),
  });

  const interrupted = runs.interrupted.filter((run) => run.release.digest === release.digest);
  const unfinished = plans.filter(({ index }) => interrupted.some((run) => run.index === index));
  async function workOf({ environment: { os, node }, evidence }: Plan): Promise<UnfinishedWork> {
    const taken = await readJsonEvidence<Taken>(dir, evidence['taken'], reading);
    return { os, node, claims: new Set(Array.isArray(taken) ? taken.map(claimKey) : []) };
  }
  return {
    reading,
    plans: plans.map(attested),
    results: results.sort((a, b) => a.index - b.index).map(attested),
    verdicts: verdicts.map(attested),
    readBacks: readBacks
      .map(attested)
      .filter(({ trusted, predicate }) => trusted && predicate.release_or_commit.digest === release.digest)
      .map(({ predicate }) => predicate),
    interrupted: interrupted.map(({ id, date, planned, recorded }) => ({ run: id, date, planned, recorded })),
    unfinished: await Promise.all(unfinished.map(({ predicate }) => workOf(predicate))),
  };
}

/** For an entry that is known to match its schema. */
function isA<Type extends 'plan' | 'result' | 'verdict' | 'read-back'>(
  entry: Entry<unknown>,
  type: Type,
): entry is Entry<Schemas[Type]> {
  return entry.type === type;
}

/** A plan's `taken` evidence: the claims that it took on. */
export type Taken = { id: string; host: string; case: Digest; setup: Digest; results: number }[];

/** Undefined when the file is withheld, missing or edited, all of which `audit` reports. */
export async function readJsonEvidence<Value>(
  dir: string,
  digest: Digest | undefined,
  { head }: Reading,
): Promise<Value | undefined> {
  const evidence = await readEvidence(dir, digest ?? '', head);
  return evidence.status === 'present'
    ? (parseJson(evidence.bytes.toString()) as Value | undefined)
    : undefined;
}
