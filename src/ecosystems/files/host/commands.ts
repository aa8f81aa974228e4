import { copyFileSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeExit } from '../../../checks/exit.js';
import type { Case, Command, HostCommands, HostSpec, HostStep } from '../../../core/generated/types.js';
import type { Exited, Observation, Shortfall } from '../../../core/observation.js';
import { commandLine } from '../../../core/process/shell.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import {
  type Host,
  type RunContext,
  SET_UP_CASE,
  stalled,
  unsupported,
} from '../../../run/workspace/host.js';
import { wantedNetwork } from '../../../run/workspace/no-network.js';
import { Workbench } from '../../../run/workspace/workbench.js';

const PROGRAM_NOT_FOUND = /^bash: (?:line \d+: )?(?:exec: )?([\w.+-]+): (?:command )?not found$/m;
const WITH_IS_UNUSED = 'The subjects of `with`: a host defined by its commands does not install them.';

interface SharedInstall {
  site: string;
  /** An install may link to a tool where it found it, as a Python environment does to its interpreter. */
  tools: string;
  failure?: Observation;
}

/** A host that the config defines by its commands. It proves any kind of release. */
export function commandsHost(
  context: RunContext,
  { name, version, tools }: HostSpec,
  commands: HostCommands,
): Host {
  const openBench = (testCase: Case, arm: 'subject' | 'absent'): Promise<Workbench> =>
    Workbench.open(context, testCase, arm, tools);
  const versionOn = ({ environment }: Workbench): string | null =>
    environment.tools[name] ?? version ?? Object.values(environment.tools)[0] ?? null;

  let shared: Promise<SharedInstall> | undefined;
  async function installOnce(): Promise<SharedInstall> {
    // This bench is never closed, since its install is used until the run's folder goes.
    const bench = await openBench(SET_UP_CASE, 'subject');
    const site = prepareSite(bench);
    const { findings, shortfall, stdout, stderr } = await install(bench, commands.install);
    const attachments = { install: `${stdout?.text}${stderr?.text}` };
    return {
      site,
      tools: bench.toolsDir,
      failure: (findings ?? shortfall) && { findings, shortfall, attachments },
    };
  }

  return {
    async open(testCase, arm) {
      const installed =
        testCase.start === 'installed' && arm === 'subject' ? await (shared ??= installOnce()) : undefined;
      const bench = await openBench(testCase, arm);
      if (testCase.start === 'bare') prepareSite(bench);
      else if (installed) useInstall(bench, installed);
      else usePrefix(bench, bench.folder('prefix'));
      if (context.companions.length > 0) bench.environment.untested.push(WITH_IS_UNUSED);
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

function useInstall(bench: Workbench, { site, tools }: SharedInstall): void {
  if (existsSync(tools)) bench.show(tools);
  usePrefix(bench, join(bench.borrow(site), 'prefix'));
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
      const installed = await install(bench, commands.install);
      return (list ?? invoke) && installed.exit === 0
        ? { ...installed, present: true, saw: 'the install command succeeded' }
        : installed;
    }
    case 'list':
      return probe(bench, list, action);
    case 'invoke':
      return probe(bench, present ? invoke : (invoke ?? list), action);
    case 'remove': {
      if (!remove) return probe(bench, undefined, action);
      const removed = mustSucceed(remove, action, await bench.run(remove));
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

/** An install may have to compile, so it gets longer than other steps. */
async function install(bench: Workbench, command: Command): Promise<Observation> {
  const exited = await bench.run(command, { timeoutMs: SET_UP_CASE.timeout_ms });
  const shortfall = exited.exit === 0 ? undefined : excuseFor(command, exited);
  return shortfall
    ? { ...exited, command: commandLine(command), shortfall }
    : mustSucceed(command, 'install', exited);
}

/** An install that fails for want of what the sandbox withholds has shown nothing about the release. */
function excuseFor(command: Command, { exit, stdout, stderr }: Exited): Shortfall | undefined {
  const program = exit === 127 ? PROGRAM_NOT_FOUND.exec(stderr.text)?.[1] : undefined;
  if (
    program !== undefined &&
    commandLine(command)
      .split(/[\s;&|()]+/)
      .includes(program)
  ) {
    return {
      reason: 'harness',
      detail: `the install command needs ${program}, which is not in the sandbox`,
      next: `Install it, and give the host \`tools: { ${program}: ${program} --version }\`.`,
    };
  }
  if (!wantedNetwork(stdout.text + stderr.text)) return undefined;
  return {
    reason: 'network',
    detail: 'the install command needs the network, which it does not get',
    next: 'Put what it downloads into the release, or install with its offline option.',
  };
}

function mustSucceed(command: Command, action: string, exited: Exited): Observation {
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
