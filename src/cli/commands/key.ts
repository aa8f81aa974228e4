import { Option } from 'commander';
import type { AddKeyOptions, RemoveKeyOptions, ShowKeyOptions } from '../../commands/key.js';
import type { KeyChangeAnswer } from '../../publish/answers/ledger.js';
import type { Command } from '../flags.js';
import { printAnswer } from '../print.js';

const HELP = `
A worker appends results. A reviewer also confirms. An owner also admits keys, merges and withholds.

  proofledger key show > ada.pem                  # Ada, on her machine
  proofledger key add ada.pem --role reviewer     # the ledger's owner
  proofledger key remove ada.pem`;

type Json = { json?: boolean };

export function declareKey(program: Command): void {
  const key = program
    .command('key')
    .description('print your public key; admit or retire a key in a ledger')
    .addHelpText('after', HELP);

  key
    .command('show')
    .description('print your public key as PEM, and its fingerprint on stderr')
    .sharedFlags('as', 'json')
    .addHelpText(
      'after',
      '\nThe key is made on first use.\n\n  proofledger key show --as reviewer > reviewer.pem',
    )
    .action(async (options: ShowKeyOptions & Json) => {
      const { showKey } = await import('../../commands/key.js');
      const answer = await showKey(options);
      printAnswer(answer, options, ({ pem }) => [pem.trimEnd()]);
      if (!options.json) process.stderr.write(`${answer.id}\n`);
    });

  changing(key.command('add'))
    .description("let a key append to the ledger, or change the key's role")
    .argument('<FILE>', 'the public key, as PEM')
    .addOption(
      new Option('--role <ROLE>', 'what the key may do (default: worker)').choices([
        'worker',
        'reviewer',
        'owner',
      ]),
    )
    .action(async (file: string, options: AddKeyOptions & Json) => {
      const { addKey } = await import('../../commands/key.js');
      printAnswer(await addKey({ ...options, file }), options, renderKeyChange);
    });

  changing(key.command('remove'))
    .description('retire a key: it can append no more, and its passes no longer count')
    .argument('<ID>', 'a SHA256: fingerprint, or a PEM file')
    .action(async (id: string, options: RemoveKeyOptions & Json) => {
      const { removeKey } = await import('../../commands/key.js');
      printAnswer(await removeKey({ ...options, id }), options, renderKeyChange);
    });
}

function changing(command: Command): Command {
  return command.sharedFlags('as', 'ledger', 'config', 'json').addHelpText('after', HELP);
}

function renderKeyChange({ id, status, role, index }: KeyChangeAnswer): string[] {
  if (index === null) return [`${id} is ${status === 'admitted' ? `admitted as ${role}` : status} already.`];
  if (status === 'admitted') return [`Admitted ${id} as ${role} (record ${index}).`];
  return [`Retired ${id} (record ${index}). Its passes no longer count; its failures still do.`];
}
