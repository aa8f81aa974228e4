import { type Assessment, type ClaimStatus, hostOfClaim } from '../../core/assessment.js';
import { digestOfJson } from '../../core/digest.js';
import type { Digest, ExportBasis, ReleaseStatement, TestResult } from '../../core/generated/types.js';
import { listSome } from '../../core/text.js';
import { statementSubject } from '../../ledger/records/statement.js';
import { NAMES } from './layout.js';

/** The statement that a basis and its assessment amount to. An audit makes it again, and compares. */
export function statementOf(
  basis: Omit<ExportBasis, 'statuses'>,
  { ok, claims }: Assessment,
): ReleaseStatement {
  const named = (holds: (claim: ClaimStatus) => boolean): string[] => claims.filter(holds).map(testName);
  const warnedTests = named(({ status, blocks }) => status !== 'verified' && !blocks);
  const open = warnedTests.length > 0 ? 'WARNED' : 'PASSED';
  return {
    _type: 'https://in-toto.io/Statement/v1',
    predicateType: 'https://in-toto.io/attestation/test-result/v0.1',
    subject: statementSubject(basis.release, basis.files[NAMES.subject]),
    predicate: {
      result: ok ? open : 'FAILED',
      configuration: [{ name: 'policy', digest: { sha256: digestOfJson(basis.policy) } }],
      passedTests: named(({ status }) => status === 'verified'),
      warnedTests,
      failedTests: named(({ blocks }) => blocks),
      proofledger: {
        ...basis,
        statuses: Object.fromEntries(claims.map((claim) => [testName(claim), claim.status])),
      },
    },
  };
}

/** A claim's name in a statement. It is part of the stored format, so it must not change with the reports' wording. */
export function testName({ id, os, node, ...claim }: ClaimStatus): string {
  return [`${id} on ${hostOfClaim(claim)}`, os, node && `Node ${node}`].filter(Boolean).join(', ');
}

/** Where a statement differs from the one that its basis and the records lead to, as sentences. */
export function contradictions(stated: ReleaseStatement, assessment: Assessment): string[] {
  const computed = statementOf(stated.predicate.proofledger, assessment);
  const [said, shown] = [stated.predicate, computed.predicate];
  const [saidOf, shownOf] = [statusesIn(said), statusesIn(shown)];
  const statuses = [...new Set([...shownOf.keys(), ...saidOf.keys()])]
    .filter((name) => saidOf.get(name) !== shownOf.get(name))
    .map(
      (name) =>
        `${name} is ${saidOf.get(name) ?? 'left out'}, and the records show ${shownOf.get(name) ?? 'no such claim'}`,
    );
  if (statuses.length > 0) return statuses;
  if (said.result !== shown.result)
    return [`the result is ${said.result}, and the records show ${shown.result}`];

  const differs = (one: object, other: object): boolean => digestOfJson(one) !== digestOfJson(other);
  const fields = [
    ...(['passedTests', 'warnedTests', 'failedTests', 'configuration'] as const).filter((field) =>
      differs(said[field], shown[field]),
    ),
    ...(differs(stated.subject, computed.subject) ? ['subject'] : []),
  ];
  return fields.length > 0 ? [`${listSome(fields, 5)} does not follow from the rest`] : [];
}

function statusesIn({ proofledger }: TestResult): Map<string, string> {
  return new Map(Object.entries(proofledger.statuses));
}

/** The keyless bundle is signed first, and cannot name itself. The key's statement then adds only its digest. */
export function withKeylessBundle(statement: ReleaseStatement, digest: Digest): ReleaseStatement {
  const { predicate } = statement;
  const files = { ...predicate.proofledger.files, [NAMES.keylessBundle]: digest };
  return { ...statement, predicate: { ...predicate, proofledger: { ...predicate.proofledger, files } } };
}
