import { Argument, Command as Commander, InvalidArgumentError, Option } from 'commander';
import { ISOLATION_CHOICES } from '../core/options.js';

/** Collects a flag that may be given more than once. */
export function repeatable(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

export function positiveInteger(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(value);
}

export function subjectArgument(): Argument {
  return new Argument('[SUBJECT]', 'a folder (default .), a .tgz, npm:NAME@VERSION or git+URL#REF');
}

/** The flags that mean the same on every command. */
export const flags = {
  ledger: (): Option => new Option('--ledger <DIR>', 'the ledger folder'),
  config: (): Option => new Option('--config <FILE>', 'the config file (default: proof.yaml)'),
  json: (): Option => new Option('--json', 'print JSON on stdout'),
  as: (): Option => new Option('--as <NAME>', 'which of your keys signs (default: default)'),
  trust: (): Option =>
    new Option('--trust <KEY>', 'a key to trust: a PEM file or a SHA256: fingerprint (repeatable)').argParser(
      repeatable,
    ),
  isolation: (): Option =>
    new Option('--isolation <LEVEL>', 'how cases are confined (default: auto, the best that works)').choices(
      ISOLATION_CHOICES,
    ),
  since: (): Option => new Option('--since <FILE>', 'prove that the ledger only grew since this checkpoint'),
  host: (): Option =>
    new Option('--host <NAME[@VERSION]>', "use this host in place of the config's (repeatable)").argParser(
      repeatable,
    ),
  previous: (): Option =>
    new Option(
      '--previous <SUBJECT>',
      "the release to compare with, or auto or none, in place of the config's",
    ),
  with: (): Option =>
    new Option(
      '--with <SUBJECT>',
      "install this beside the subject, in place of the config's (repeatable)",
    ).argParser(repeatable),
  workspaces: (): Option =>
    new Option('--workspaces', 'take every member of the workspace that is not private'),
  workspace: (): Option =>
    new Option(
      '--workspace <NAME>',
      'take only this member: a name, a path or a glob (repeatable)',
    ).argParser(repeatable),
};

/** A command that takes the shared flags by their names. */
export class Command extends Commander {
  override createCommand(name?: string): Command {
    return new Command(name);
  }

  sharedFlags(...names: (keyof typeof flags)[]): this {
    for (const name of names) this.addOption(flags[name]());
    return this;
  }
}

/** The flags of the commands that apply the gate to a release. */
export function withGateFlags(command: Command): Command {
  return command
    .sharedFlags('trust')
    .option('--advisory', 'accept any signer, and say so')
    .sharedFlags('since', 'host', 'with', 'previous', 'ledger', 'config', 'json');
}
