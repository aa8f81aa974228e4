import type { ReviewAnswer } from '../../publish/answers/release.js';
import { shortDigest } from '../../core/digest.js';
import { releaseLabel } from '../../core/subject.js';
import { plainLine } from '../../publish/report/plain-text.js';
import { renderWarnings } from '../../publish/report/terminal/sections.js';
import type { Style } from '../../publish/report/terminal/style.js';

export function renderReview(answer: ReviewAnswer, style: Style): string[] {
  const { id, signer, questions, verdict, outweighed_by: earlier } = answer;
  const word = verdict.passed ? style.green('passes') : style.red('fails');
  return [
    `${style.bold(plainLine(verdict.case.id))} ${word} its review on ${plainLine(releaseLabel(verdict.release_or_commit))}.`,
    ...questions.map((question) => `  ${style.dim('asked ')}  ${plainLine(question)}`),
    `  ${style.dim('reason')}  ${plainLine(verdict.reason)}`,
    `Signed as record ${shortDigest(id)} by ${signer}.`,
    ...renderWarnings(
      earlier
        ? [
            `an earlier review said no (${plainLine(earlier.reason)}), and that stands until the release or the case changes.`,
          ]
        : [],
      style,
    ),
  ];
}
