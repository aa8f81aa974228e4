import { copyFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeExit } from '../checks/exit.js';
import type { Case, Command, HostCommands, HostSpec, HostStep } from '../core/generated/types.js';
import type { Exited, Observation } from '../core/observation.js';
import { commandLine } from '../process/shell.js';
import { copyFolder } from '../sandbox/copies.js';
import { type Host, type RunContext, SET_UP_CASE, stalled, unsupported } from './host.js';
import { Workbench } from './workbench.js';

/** A host that the config defines by its commands. It proves any kind of release. */
export function commandsHost(
  context: RunContext,
  { name, version, tools }: HostSpec,
  commands: HostCommands,
): Host {
  const openBench = (testCase: Case, arm: 'subject' | 'absent'): Promise<Workbench> =>
    Workbench.open(context, testCase, arm, tools);
  const versionOn = ({ environment }: Workbench): string =>
    environment.tools[name] ?? version ?? Object.values(environment.tools)[0] ?? 'unknown';

  let shared: Promise<{ site: string; failure?: Observation }> | undefined;
  async function installOnce(): Promise<{ site: string; failure?: Observation }> {
    const bench = await openBench(SET_UP_CASE, 'subject');
    const site = prepareSite(bench);
    const installed = await mustSucceed(bench, commands.install, 'install');
    return {
      site,
      failure: installed.findings && {
        findings: installed.findings,
        attachments: { install: installed.stderr?.text ?? '' },
      },
    };
  }

  return {
    async open(testCase, arm) {
      const installed =
        testCase.start === 'installed' && arm === 'subject' ? await (shared ??= installOnce()) : undefined;
      const bench = await openBench(testCase, arm);
      if (testCase.start === 'bare') prepareSite(bench);
      else
        usePrefix(bench, installed ? join(bench.borrow(installed.site), 'prefix') : bench.folder('prefix'));
      const workspace = bench.asWorkspace(versionOn(bench), (step) =>
        step.type === 'host' ? act(bench, commands, step) : unsupported(name, step),
      );
      return stalled(workspace, installed?.failure);
    },
  };
}

/** The install gets a copy of the release to build in, and the copy stays, in case the prefix links into it. */
function prepareSite(bench: Workbench): string {
  const { dir, archive } = bench.context.subject;
  const site = bench.folder('site');
  const copies = { PROOF_SUBJECT: join(site, 'subject'), PROOF_ARCHIVE: join(site, basename(archive)) };
  copyFolder(dir, copies.PROOF_SUBJECT);
  copyFileSync(archive, copies.PROOF_ARCHIVE);
  bench.setEnv(copies);
  usePrefix(bench, bench.folder('site/prefix'));
  return site;
}

function usePrefix(bench: Workbench, prefix: string): void {
  bench.setEnv({ PROOF_PREFIX: prefix });
  bench.addToPath(join(prefix, 'bin'));
}

async function act(
  bench: Workbench,
  commands: HostCommands,
  { action, present }: HostStep,
): Promise<Observation> {
  const { discover, list, invoke, remove } = commands;
  switch (action) {
    case 'discover':
      return probe(bench, discover, action);
    case 'install': {
      // Exit 0 from the install shows nothing unless something can then look for the release.
      const installed = await mustSucceed(bench, commands.install, action);
      return list || invoke
        ? { ...installed, present: !installed.findings, saw: 'the install command succeeded' }
        : installed;
    }
    case 'list':
      return probe(bench, list, action);
    case 'invoke':
      return probe(bench, present ? invoke : (invoke ?? list), action);
    case 'remove': {
      if (!remove) return probe(bench, undefined, action);
      const removed = await mustSucceed(bench, remove, action);
      return removed.findings ? removed : { ...removed, ...(await probe(bench, list ?? invoke, 'list')) };
    }
    default:
      return unsupported('defined by commands', { type: 'host', action });
  }
}

async function probe(bench: Workbench, command: Command | undefined, action: string): Promise<Observation> {
  if (!command) return { untested: [`The host has no \`${action}\` command.`] };
  const exited = await bench.run(command);
  return {
    ...exited,
    command: commandLine(command),
    present: exited.exit === 0,
    saw: ending(command, exited),
  };
}

async function mustSucceed(bench: Workbench, command: Command, action: string): Promise<Observation> {
  const exited = await bench.run(command);
  const observation = { ...exited, command: commandLine(command) };
  if (exited.exit === 0) return observation;
  const fix = `Read its output, then fix the release or the host's \`${action}\` command.`;
  return {
    ...observation,
    findings: [{ code: `${action}-failed`, severity: 'error', message: ending(command, exited), fix }],
  };
}

function ending(command: Command, exited: Exited): string {
  return `\`${commandLine(command)}\` exited ${describeExit(exited)}`;
}
