import { shortDigest } from '../../core/digest.js';
import { releaseLabel } from '../../core/subject.js';
import { plainLine } from '../plain-text.js';
import type { ReviewAnswer } from '../release-answers.js';
import type { Style } from './style.js';

export function renderReview({ id, signer, questions, verdict }: ReviewAnswer, style: Style): string[] {
  const word = verdict.passed ? style.green('passes') : style.red('fails');
  return [
    `${style.bold(plainLine(verdict.case.id))} ${word} its review on ${plainLine(releaseLabel(verdict.release_or_commit))}.`,
    ...questions.map((question) => `  ${style.dim('asked ')}  ${plainLine(question)}`),
    `  ${style.dim('reason')}  ${plainLine(verdict.reason)}`,
    `Signed as record ${shortDigest(id)} by ${signer}.`,
  ];
}
