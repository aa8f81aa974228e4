import { join } from 'node:path';
import { claimKey } from '../../core/assessment.js';
import { digestOfJson } from '../../core/digest.js';
import type { Claim, ExportBasis, Work } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { validatorFor } from '../../core/validators.js';
import { readJsonEvidence, type ReleaseRecords } from '../../ledger/records/read.js';
import { NAMES } from './layout.js';

/** The fields of a claim that the gate reads. */
const TERMS = ['id', 'layer', 'kind', 'host', 'trials', 'min_pass', 'family', 'dimension', 'os'] as const;

/** The work of each plan on the export's subject, where it is not withheld. */
export async function storedWorks(
  dir: string,
  { release }: ExportBasis,
  records: ReleaseRecords,
): Promise<Work[]> {
  const plans = records.plans.filter(({ predicate }) => predicate.subject.digest === release.digest);
  const works: Work[] = [];
  for (const digest of new Set(plans.map(({ predicate }) => predicate.evidence['work']))) {
    const work = await readJsonEvidence<unknown>(join(dir, NAMES.ledger), digest, records.reading);
    if (validatorFor('work')(work)) works.push(work);
  }
  return works;
}

/** The claims that cite a case by its digest, and state other terms than any plan of that case did. */
export function restatedClaims(claims: readonly Claim[], works: readonly Work[]): Claim[] {
  const termsOf = (claim: Claim): string => digestOfJson(TERMS.map((term) => claim[term] ?? null));
  const planned = groupBy(
    works.flatMap((work) => work.claims),
    claimKey,
  );
  return claims.filter((claim) =>
    planned.get(claimKey(claim))?.every((other) => termsOf(other) !== termsOf(claim)),
  );
}
