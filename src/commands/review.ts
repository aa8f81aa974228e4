import type { ReviewAnswer } from '../publish/answers/release.js';
import { locateProject } from '../ecosystems/project.js';
import { claimKey, claimKeyOf, type Signed } from '../core/assessment.js';
import { ProofError } from '../core/errors.js';
import { nearestName } from '../core/nearest.js';
import type { Case, Claim, Result, Verdict, Work } from '../core/generated/types.js';
import { requireOneOf } from '../core/option-checks.js';
import type { ReleaseOptions, SignOptions } from '../core/options.js';
import { listSome } from '../core/text.js';
import { type Entry, mayConfirm } from '../ledger/entry.js';
import { readReleaseRecords } from '../ledger/records/read.js';
import { statementSubject } from '../ledger/records/statement.js';
import { withScratch } from '../core/scratch.js';
import { openExisting } from './shared/ledger-access.js';
import { planRelease } from './shared/plan-release.js';

export interface ReviewOptions extends ReleaseOptions, SignOptions {
  /** The id of a case with `manual` questions. */
  case: string;
  passed: boolean;
  reason: string;
}

/** Signs a verdict on a case's `manual` questions. It holds for these bytes, this case, and the setups that it has run in. */
export async function review(options: ReviewOptions): Promise<ReviewAnswer> {
  const { passed, reason } = options;
  requireOneOf('passed', passed, [true, false]);
  if (!reason?.trim())
    throw new ProofError('usage', 'a review needs a reason', 'Say what you saw, with --reason.');
  const project = await locateProject(options);
  return withScratch(async (scratch) => {
    const { subject, work } = await planRelease(project, options, { scratch, scripts: false });
    const { claims, digest, questions } = caseToReview(work, options.case);
    const writer = await openExisting(project, options);
    if (!mayConfirm(writer)) {
      const message = `your key ${writer.signer.key.id} is a worker's, and a worker may not review`;
      throw new ProofError(
        'role-refused',
        message,
        'Sign with --as NAME, a key that was added with --role reviewer.',
      );
    }

    const { release } = subject;
    const { results, verdicts } = await readReleaseRecords(project.ledger, release, { trust: 'anyone' });
    const isOnTheseBytes = ({ predicate }: Signed<Result | Verdict>): boolean =>
      predicate.release_or_commit.digest === release.digest;
    const ran = new Set(results.filter(isOnTheseBytes).map(({ predicate }) => claimKeyOf(predicate)));
    const setups = claims.filter((claim) => ran.has(claimKey(claim))).map(({ setup }) => setup);
    if (setups.length === 0) {
      const message = `${options.case} has no result on these bytes, so there is nothing to review`;
      throw new ProofError('result-missing', message, 'Run it first, and give `review` the same subject.');
    }

    const verdict: Verdict = {
      date: new Date().toISOString(),
      release_or_commit: release,
      case: { id: options.case, digest },
      setups,
      passed,
      reason,
    };
    const resources = statementSubject(release, subject.archiveSha256);
    const [entry] = await writer.append([{ type: 'verdict', subject: resources, predicate: verdict }]);
    const earlier = verdicts.filter(isOnTheseBytes).map(({ predicate }) => predicate);
    const outweighed_by = earlier.find((other) => outweighs(other, verdict));
    return { id: (entry as Entry).id, signer: writer.signer.key.id, questions, verdict, outweighed_by };
  });
}

function outweighs(earlier: Verdict, verdict: Verdict): boolean {
  const sharesSetup = earlier.setups?.some((setup) => verdict.setups?.includes(setup)) ?? true;
  return verdict.passed && !earlier.passed && earlier.case.digest === verdict.case.digest && sharesSetup;
}

function caseToReview(
  { claims: all, cases }: Work,
  id: string,
): { claims: Claim[]; digest: string; questions: string[] } {
  const questionsOf = (claim: Claim): string[] =>
    (cases[claim.case] as Case).steps.flatMap((step) => (step.type === 'ask' ? step.questions : []));
  const claims = all.filter((claim) => claim.id === id);
  const [claim] = claims;
  if (claim && questionsOf(claim).length > 0)
    return { claims, digest: claim.case, questions: questionsOf(claim) };

  const manual = [...new Set(all.filter((each) => questionsOf(each).length > 0).map((each) => each.id))];
  const those =
    manual.length > 0 ? `The cases with questions are ${listSome(manual, 10)}.` : 'No case has any.';
  if (claim)
    throw new ProofError(
      'case-not-manual',
      `${id} has no \`manual\` questions, so its results decide it`,
      those,
    );
  const nearest = nearestName(id, manual.length > 0 ? manual : all.map((each) => each.id));
  throw new ProofError('case-unknown', `there is no case ${id}`, `Did you mean ${nearest}?`);
}
