import { type Command, Option } from 'commander';
import { ProofError } from '../../core/errors.js';
import type { ReviewOptions } from '../../commands/review.js';
import { flags, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';

const HELP = `
The verdict holds for these bytes, this case and the hosts that it has run on.
A no stands until one of them changes.

  proofledger review help/readable --pass --reason "Read it at 80 columns."`;

type Flags = Omit<ReviewOptions, 'case' | 'passed'> & { pass?: boolean; fail?: boolean; json?: boolean };

export function declareReview(program: Command): void {
  program
    .command('review')
    .description("sign a verdict on a case's manual questions")
    .argument('<CASE>', "the case's id")
    .addArgument(subjectArgument())
    .addOption(new Option('--pass', 'the answers are yes').conflicts('fail'))
    .option('--fail', 'an answer is no')
    .requiredOption('--reason <R>', 'what you saw')
    .addOption(flags.host())
    .addOption(flags.with())
    .addOption(flags.ledger())
    .addOption(flags.config())
    .addOption(flags.as())
    .addOption(flags.json())
    .addHelpText('after', HELP)
    .action(async (id: string, subject: string | undefined, options: Flags) => {
      if (!options.pass && !options.fail) {
        throw new ProofError('usage', 'a review needs a verdict', 'Give --pass or --fail.');
      }
      const signal = abortOnInterrupt();
      const { review } = await import('../../commands/review.js');
      const { renderReview } = await import('../../goals/terminal/review.js');
      const answer = await review({ ...options, case: id, passed: !options.fail, subject, signal });
      printAnswer(answer, options, renderReview);
    });
}
