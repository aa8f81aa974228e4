import { join } from 'node:path';
import type { Assessment } from '../../core/assessment.js';
import { shortDigest } from '../../core/digest.js';
import { ProofError } from '../../core/errors.js';
import type { Digest, ExportBasis, Release, ReleaseStatement, Work } from '../../core/generated/types.js';
import { releaseLabel, type Subject } from '../../core/subject.js';
import type { Trust } from '../../core/trust.js';
import type { GateInput } from '../../gate/input.js';
import { type GateRules, RULES } from '../../gate/rules.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import type { ReadOptions, Reading } from '../../ledger/read.js';
import { MAX_FINDINGS } from '../../ledger/scan.js';
import { auditLedger } from '../../ledger/records/audit-ledger.js';
import type { LedgerAudit } from '../../ledger/records/audit-summary.js';
import { readReleaseRecords, type ReleaseRecords } from '../../ledger/records/read.js';
import { openArchive } from '../../subject/open-archive.js';
import { releasesCompared, resultsThatCount } from '../report/changes.js';
import { readStatement, rulesNamedIn } from './bundle.js';
import { checkFiles, listExport } from './files.js';
import { companionFileName, NAMES, previousFileName } from './layout.js';
import { contradictions } from './statement.js';
import { restatedClaims, storedWorks } from './stored-plans.js';

export interface Assessed {
  records: ReleaseRecords;
  input: GateInput;
  assessment: Assessment;
}

/** An export in which everything agrees with everything else. Its signer may still be untrusted. */
export interface SoundExport extends Assessed {
  basis: ExportBasis;
  /** The version of the gate's rules that it names. */
  rules: GateRules;
  subject: Subject;
  companions: Subject[];
  /** The previous release and, where a result needed it, the one before; as far as the export carries them. */
  previous: Subject[];
  /** What its plans stored, to be run again. */
  works: Work[];
}

export interface CheckedExport {
  /** The damage. Empty exactly when `sound` is there. */
  findings: LedgerFinding[];
  statement?: ReleaseStatement;
  /** Absent when the ledger could not be read at all. */
  ledger?: { audit: LedgerAudit; reading: Reading };
  sound?: SoundExport;
}

export interface CheckOptions extends Pick<ReadOptions, 'trust' | 'since'> {
  /** The archives are unpacked below this folder. */
  scratch: string;
  /** The versions of the gate's rules, oldest first. Default: all that this proofledger has. */
  knownRules?: readonly GateRules[];
  signal?: AbortSignal;
}

/** Whether an export is intact: its signature, files, ledger and archives, and then what its statement says. */
export async function checkExport(dir: string, options: CheckOptions): Promise<CheckedExport> {
  // First of all, since a later proofledger may write files and fields that would look like damage to this one.
  const rules = rulesNamedIn(dir, options.knownRules ?? RULES);
  const listing = listExport(dir);
  const unreadable = listing.others.map((path) => ({
    code: 'export-file-edited',
    message: `${path} is not a plain file`,
  }));
  if (unreadable.length > 0) return { findings: unreadable.slice(0, MAX_FINDINGS) };

  const { ledger, damage, evidence } = await checkLedger(join(dir, NAMES.ledger), options);
  const read = readStatement(dir);
  if ('finding' in read) return { findings: [read.finding, ...damage], ledger };

  const { statement } = read;
  const basis = statement.predicate.proofledger;
  if (ledger?.reading.intact && ledger.reading.checkpoint !== basis.checkpoint) {
    const message = `${NAMES.ledger}/ does not end at the signed checkpoint: a file of records was removed, added or replaced`;
    damage.push({ code: 'checkpoint-mismatch', message, index: ledger.reading.size });
  }
  const fileFindings = checkFiles(dir, listing, basis, damage.length === 0 ? evidence : undefined);
  const refused = (findings: LedgerFinding[]): CheckedExport => ({
    findings: findings.slice(0, MAX_FINDINGS),
    statement,
    ledger,
  });
  if (fileFindings.length + damage.length > 0) return refused([...fileFindings, ...damage]);

  const faults: LedgerFinding[] = [];
  const open = (name: string, release: Release): Promise<Subject[]> =>
    openProved(dir, name, release, options, faults);
  const [subject] = await open(NAMES.subject, basis.release);
  const companions: Subject[] = [];
  for (const release of basis.with)
    companions.push(...(await open(companionFileName(release.digest), release)));

  const assessed = await assessExport(dir, { basis, rules }, { keys: basis.pinned, source: 'the exporter' });
  const previous: Subject[] = [];
  for (const release of releasesCompared(resultsThatCount(assessed.assessment, assessed.records.results))) {
    const name = previousFileName(release.digest);
    if (!Object.hasOwn(basis.files, name)) break;
    previous.push(...(await open(name, release)));
  }
  const works = await storedWorks(dir, basis, assessed.records);
  const restated = restatedClaims(basis.claims, works).map(
    ({ id, host }) => `${id} on ${host} has other terms than its plan gave it`,
  );
  for (const what of [
    ...restated,
    ...unlistedCompanions(basis, assessed),
    ...contradictions(statement, assessed.assessment),
  ]) {
    faults.push({ code: 'statement-contradicted', message: `${NAMES.bundle} says that ${what}` });
  }
  if (!subject || faults.length > 0) return refused(faults);
  return {
    findings: [],
    statement,
    ledger,
    sound: { ...assessed, basis, rules, subject, companions, previous, works },
  };
}

/** `with` must list all that was installed beside the subject in the cited results, or a replay could not match them. */
function unlistedCompanions(basis: ExportBasis, { records, assessment }: Assessed): string[] {
  const cited = new Set(assessment.claims.flatMap((claim) => claim.records));
  const used = new Set(
    records.results.flatMap(({ id, predicate }) =>
      cited.has(id) ? (predicate.host_and_version.with ?? []) : [],
    ),
  );
  for (const { digest } of basis.with) used.delete(digest);
  return [...used].map(
    (digest) => `the tree ${shortDigest(digest)} was not beside it, and the records show that it was`,
  );
}

/** The gate's answer on an export's records, by the export's rules and as of its time. */
export async function assessExport(
  dir: string,
  { basis, rules }: Pick<SoundExport, 'basis' | 'rules'>,
  trust: Trust,
): Promise<Assessed> {
  const { release, policy, claims, stale_builds: staleBuilds, no_cases_in: noCasesIn } = basis;
  const records = await readReleaseRecords(join(dir, NAMES.ledger), release, { trust, memory: false });
  const input = {
    ...records,
    release,
    policy,
    claims,
    staleBuilds,
    noCasesIn,
    now: new Date(basis.evaluated_at),
  };
  return { records, input, assessment: rules.assess(input) };
}

async function checkLedger(
  dir: string,
  { trust, since }: CheckOptions,
): Promise<Pick<CheckedExport, 'ledger'> & { damage: LedgerFinding[]; evidence?: Digest[] }> {
  try {
    const { evidence, ...ledger } = await auditLedger(dir, { trust, since, memory: false });
    return { ledger, damage: ledger.audit.findings.filter(({ code }) => code !== 'untrusted'), evidence };
  } catch (error) {
    if (!(error instanceof ProofError && error.code === 'not-a-ledger')) throw error;
    return { damage: [{ code: error.code, message: `${NAMES.ledger}/ is not a ledger` }] };
  }
}

/** Opens an archive, and adds a fault if its digest, or an npm package's name and version, differ from the statement's. */
async function openProved(
  dir: string,
  name: string,
  release: Release,
  { scratch, signal }: CheckOptions,
  faults: LedgerFinding[],
): Promise<Subject[]> {
  const subject = await openArchive({ path: join(dir, name), shownAs: name, signal }, scratch, ECOSYSTEMS);
  const held = subject.release;
  const isMisnamed =
    subject.isNpmPackage && held.version !== null && releaseLabel(held) !== releaseLabel(release);
  if (held.digest === release.digest && !isMisnamed) return [{ ...subject, release }];
  const message = `${name} holds ${describeRelease(held)}, and the statement is about ${describeRelease(release)}`;
  faults.push({ code: 'statement-contradicted', message });
  return [];
}

export function describeRelease(release: Release): string {
  return `${releaseLabel(release)} (tree ${shortDigest(release.digest)})`;
}
