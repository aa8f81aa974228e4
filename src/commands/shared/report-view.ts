import type { SignedResult } from '../../core/assessment.js';
import type { Case, Digest, Work } from '../../core/generated/types.js';
import { cutMiddle } from '../../core/text.js';
import { validatorFor } from '../../core/validators.js';
import { readEvidence } from '../../ledger/evidence.js';
import type { Head } from '../../ledger/head.js';
import type { Reading } from '../../ledger/read.js';
import { rootOf } from '../../ledger/tree.js';
import { readJsonEvidence } from '../../ledger/records/read.js';
import type { LedgerSeal, OutputText, ReportView } from '../../publish/report/view.js';
import type { AssessedRelease } from './assess-release.js';

/** How many characters of one output a report shows. A pass gets few, so that a page of hundreds stays small. */
const SHOWN = { pass: 4000, partial: 20_000, fail: 20_000 };

/** All that a report says of a release. `verifyCommand` is the command that it offers its reader. */
export async function reportViewOf(assessed: AssessedRelease, verifyCommand: string): Promise<ReportView> {
  const { subject, companions, project, assessment, omitted, records, policy, trust, now } = assessed;
  const { release } = subject;
  const { reading } = records;
  const cited = new Set([
    ...assessment.claims.flatMap((claim) => claim.records),
    ...assessment.history.map(({ record }) => record),
  ]);
  // Nothing is quoted from a damaged ledger.
  const results = reading.intact ? records.results.filter(({ id }) => cited.has(id)) : [];
  return {
    release,
    companions: companions.map((companion) => companion.release),
    omitted,
    comparison: assessed.comparison,
    assessment: { ...assessment, unmet: [...ledgerFaults(reading), ...assessment.unmet] },
    policy,
    tools: assessed.tools,
    results,
    outputs: await readOutputs(project.ledger, results, reading.head),
    inputs: await readInputs(assessed, results),
    verdicts: records.verdicts.filter(
      ({ trusted, predicate }) => trusted && predicate.release_or_commit.digest === release.digest,
    ),
    readBacks: records.readBacks,
    interrupted: records.interrupted,
    withheld: reading.intact ? Object.values(reading.head.withheld) : [],
    ledger: sealOf(reading),
    trust,
    evaluatedAt: now.toISOString(),
    verifyCommand,
  };
}

export function sealOf({ head, intact }: Reading): LedgerSeal | null {
  const signer = head.last?.vouchers[0];
  if (signer === undefined || !intact) return null;
  return { signer, size: head.size, root: Buffer.from(rootOf(head), 'hex').toString('base64') };
}

function ledgerFaults({ intact, findings }: Reading): string[] {
  const messages = findings.slice(0, 3).map(({ message }) => message);
  return messages.map((message) => `The ledger is ${intact ? 'not trusted' : 'damaged'}: ${message}.`);
}

async function readOutputs(
  ledger: string,
  results: readonly SignedResult[],
  head: Head,
): Promise<Map<Digest, OutputText>> {
  const lengths = new Map<Digest, number>();
  for (const { predicate } of results) {
    const { result, observed_evidence: seen, evidence = {} } = predicate;
    for (const digest of seen.output.flatMap(({ name }) => evidence[name] ?? [])) {
      lengths.set(digest, Math.max(SHOWN[result], lengths.get(digest) ?? 0));
    }
  }
  const outputs = new Map<Digest, OutputText>();
  for (const [digest, length] of lengths) {
    const stored = await readEvidence(ledger, digest, head);
    outputs.set(
      digest,
      stored.status === 'present'
        ? { text: cutMiddle(stored.bytes.toString(), length) }
        : { absent: stored.status },
    );
  }
  return outputs;
}

/** Reads the cases' inputs from the stored plans, where secrets are masked and each case is as it was when it ran. */
async function readInputs(
  { project, records }: AssessedRelease,
  results: readonly SignedResult[],
): Promise<ReportView['inputs']> {
  const runs = new Set(results.map(({ predicate }) => predicate.run));
  const works = new Set(
    records.plans.filter(({ id }) => runs.has(id)).map(({ predicate }) => predicate.evidence['work']),
  );
  const inputs = new Map<Digest, Record<string, string>>();
  for (const digest of works) {
    const work = await readJsonEvidence<Work>(project.ledger, digest, records.reading);
    if (!validatorFor('work')(work)) continue;
    for (const [key, testCase] of Object.entries(work.cases)) inputs.set(key, inputsOf(testCase));
  }
  return inputs;
}

function inputsOf({ files = {}, steps: [step] }: Case): Record<string, string> {
  const stdin = step?.type === 'exec' && step.stdin !== undefined ? { stdin: step.stdin } : {};
  const given = Object.entries({ ...files, ...stdin });
  return Object.fromEntries(given.map(([label, text]) => [label, cutMiddle(text, SHOWN.pass)]));
}
