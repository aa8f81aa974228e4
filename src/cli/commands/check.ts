import type { AuditOptions } from '../../commands/audit.js';
import { type Command, positiveInteger, repeatable } from '../flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { printAnswer } from '../print.js';
import type { ReplayOptions } from '../../commands/replay.js';

const AUDIT_HELP = `
It answers three questions apart, and exits 1 unless each is yes: is it intact, is its signer trusted, and, of an
export, do its records support its claims? Trust never comes from the export.

  proofledger audit
  proofledger audit proof.tgz --trust their-key.pem --subject release.tgz
  proofledger audit npm:greet@1.0.0         # the proof that the package names, against the registry's bytes
  proofledger audit https://example.com/proof.tgz --subject npm:greet@1.0.0
  proofledger audit --json > kept.json     # later: proofledger audit --since kept.json`;

export function declareAudit(program: Command): void {
  program
    .command('audit')
    .description('verify a ledger or an export and print what it shows; runs no case')
    .argument(
      '[SOURCE]',
      "a ledger (default: the project's), an export (a folder, a .tgz or its URL), or npm:NAME@VERSION",
    )
    .sharedFlags('trust')
    .option('--subject <SUBJECT>', 'check that this release is the one that the export proves')
    .option('--identity <ID>', 'take trust from this Sigstore identity, compared exactly')
    .option('--issuer <URL>', "that identity's OIDC issuer")
    .option(
      '--trusted-root <FILE>',
      "a Sigstore trusted_root.json (default: the public instance's, as shipped)",
    )
    .sharedFlags('since')
    .option(
      '--accept-rollback',
      'forget what this machine saw in that folder, after you deleted or restored it',
    )
    .sharedFlags('ledger', 'config', 'json')
    .addHelpText('after', AUDIT_HELP)
    .action(async (source: string | undefined, options: AuditOptions & { json?: boolean }) => {
      const { audit } = await import('../../commands/audit.js');
      const answer = await audit({ ...options, source, signal: abortOnInterrupt() });
      if ('claims' in answer) {
        const { renderExportAudit } = await import('../../publish/report/terminal/audit-export.js');
        printAnswer(answer, options, renderExportAudit);
      } else {
        const { renderAudit } = await import('../../publish/report/terminal/audit.js');
        printAnswer(answer, options, renderAudit);
      }
    });
}

const REPLAY_HELP = `
It exits 0 if every outcome is the one recorded, even a failure, and 1 if one differs or the export is damaged.
The commands are a stranger's: without bubblewrap it needs --isolation process, and a case that asks for the
network or for your variables is skipped unless you allow it. Who signed is for \`proofledger audit\` to say.
A prompt case needs no key: its recorded turns are played to the real host, unless --model names a model to ask.

  proofledger replay proof.tgz
  proofledger replay proof.tgz --only 'greeting/*'`;

export function declareReplay(program: Command): void {
  program
    .command('replay')
    .description("run an export's recorded cases again on its subject, and compare the outcomes")
    .argument('<SOURCE>', 'an export (a folder, a .tgz or its URL), or npm:NAME@VERSION')
    .option('--only <GLOB>', 'only the cases whose id matches (repeatable)', repeatable)
    .option('--jobs <N>', 'how many cases run at once (default: one for each core)', positiveInteger)
    .sharedFlags('isolation')
    .option('--network', 'also run the cases that ask for the network')
    .option('--pass-env <NAME>', 'let cases that ask for this variable have it (repeatable)', repeatable)
    .option('--model <NAME>', 'run prompt cases on this model, instead of playing their recorded turns')
    .option('--base-url <URL>', "that model's endpoint (default: that of the host's vendor)")
    .option('--key-env <VAR>', "the variable that holds that model's key")
    .sharedFlags('trust', 'json')
    .addHelpText('after', REPLAY_HELP)
    .action(async (source: string, options: ReplayOptions & { json?: boolean }) => {
      const signal = abortOnInterrupt();
      const [{ replay }, { renderReplay }, { withProgress }] = await Promise.all([
        import('../../commands/replay.js'),
        import('../../publish/report/terminal/replay.js'),
        import('../progress.js'),
      ]);
      const { answer } = await withProgress((onEvent) => replay({ ...options, source, signal, onEvent }));
      printAnswer(answer, options, renderReplay);
    });
}
