import type { PublishOptions } from '../../commands/publish.js';
import { ProofError } from '../../core/errors.js';
import { plainLine } from '../../publish/report/plain-text.js';
import { type Command, positiveInteger, subjectArgument } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printLine } from '../print.js';
import { printOneOrMany } from '../workspace.js';

const HELP = `
It sends nothing unless the gate is open. npm gets the archive that the gate judged, and does the login itself. The
release is then read back from the registry, and what was served is signed into the ledger. It is safe to run again.

  proofledger publish
  proofledger publish --workspaces --dry-run
  proofledger publish release.tgz -- --tag next --access public`;

export function declarePublish(program: Command): void {
  program
    .command('publish')
    .description('hand the proved archive to npm publish, and read it back from the registry')
    .addArgument(subjectArgument())
    .argument('[NPM_ARGS...]', 'after --, arguments for npm publish')
    .option('--dry-run', 'check the gate and the registry, and send nothing')
    .option('--wait <SECONDS>', 'how long the registry has to serve it (default: 60)', positiveInteger)
    .sharedFlags(
      'workspaces',
      'workspace',
      'trust',
      'since',
      'host',
      'with',
      'previous',
      'as',
      'ledger',
      'config',
      'json',
    )
    .addHelpText('after', HELP)
    .action(async (_subject, _args, flags: PublishOptions & { json?: boolean }, { args }: Command) => {
      const options: PublishOptions = {
        ...flags,
        ...splitArguments(args),
        signal: abortOnInterrupt(),
        onEvent: (event) => event.type === 'note' && printLine(plainLine(event.message), process.stderr),
      };
      const { publish } = await import('../../commands/workspace/publish.js');
      const { renderPublish } = await import('../../publish/report/terminal/publish.js');
      printOneOrMany(await publish(options), flags, {
        render: renderPublish,
        outcome: ({ status }) => status,
      });
    });
}

/** commander drops the `--`, so with no SUBJECT it would take npm's first argument for one. */
function splitArguments(args: readonly string[]): Pick<PublishOptions, 'subject' | 'npmArgs'> {
  const dashes = process.argv.indexOf('--');
  const npmArgs = dashes === -1 ? [] : process.argv.slice(dashes + 1);
  const [subject, extra] = args.slice(0, args.length - npmArgs.length);
  if (extra === undefined) return { subject, npmArgs };
  const next = 'Put the arguments for npm after --, as in `proofledger publish -- --tag next`.';
  throw new ProofError('usage', `publish takes one SUBJECT, and "${extra}" is a second`, next);
}
