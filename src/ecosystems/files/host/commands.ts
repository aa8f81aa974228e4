import { copyFileSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeExit } from '../../../checks/exit.js';
import type { Case, Command, HostCommands, HostSpec, HostStep } from '../../../core/generated/types.js';
import type { Exited, Observation, PartialCause } from '../../../core/observation.js';
import { commandLine } from '../../../core/process/shell.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import {
  type Host,
  type RunContext,
  SET_UP_CASE,
  stalled,
  unsupported,
} from '../../../run/workspace/host.js';
import { installWantedNetwork } from '../../../run/workspace/no-network.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';

const PROGRAM_NOT_FOUND = /^bash: (?:line \d+: )?(?:exec: )?([\w.+-]+): (?:command )?not found$/m;
const WITH_IS_UNUSED = 'The subjects of `with`: a host defined by its commands does not install them.';

const HAD_NETWORK =
  'What the install command downloads: it had the network, and may get something else later.';

interface SharedInstall {
  site: string;
  /** An install may link to a tool where it found it, as a Python environment does to its interpreter. */
  tools: string;
  failure?: Observation;
}

/** A host that the config defines by its commands. It proves any kind of release. */
export function commandsHost(
  context: RunContext,
  { name, version, tools, network }: HostSpec,
  commands: HostCommands,
): Host {
  const openTrialFolder = (testCase: Case, arm: 'subject' | 'absent'): Promise<TrialFolder> =>
    TrialFolder.open(context, testCase, arm, tools);
  const versionOn = ({ environment }: TrialFolder): string | null =>
    environment.tools[name] ?? version ?? Object.values(environment.tools)[0] ?? null;

  let shared: Promise<SharedInstall> | undefined;
  async function installOnce(): Promise<SharedInstall> {
    // This trial folder is never closed, since its install is used until the run's folder goes.
    const trialFolder = await openTrialFolder(SET_UP_CASE, 'subject');
    const site = prepareSite(trialFolder);
    const { findings, partialReason, stdout, stderr } = await install(trialFolder, commands.install, network);
    const attachments = { install: `${stdout?.text}${stderr?.text}` };
    return {
      site,
      tools: trialFolder.toolsDir,
      failure: (findings ?? partialReason) && { findings, partialReason, attachments },
    };
  }

  return {
    async open(testCase, arm) {
      const installed =
        testCase.start === 'installed' && arm === 'subject' ? await (shared ??= installOnce()) : undefined;
      const trialFolder = await openTrialFolder(testCase, arm);
      if (testCase.start === 'bare') prepareSite(trialFolder);
      else if (installed) useInstall(trialFolder, installed);
      else usePrefix(trialFolder, trialFolder.folder('prefix'));
      if (context.companions.length > 0) trialFolder.environment.untested.push(WITH_IS_UNUSED);
      if (network) trialFolder.environment.untested.push(HAD_NETWORK);
      const workspace = trialFolder.asWorkspace(versionOn(trialFolder), (step) =>
        step.type === 'host' ? runStep(trialFolder, commands, step, network) : unsupported(name, step),
      );
      return stalled(workspace, installed?.failure);
    },
  };
}

/** The install gets a copy of the release to build in, and the copy stays, in case the prefix links into it. */
function prepareSite(trialFolder: TrialFolder): string {
  const { dir, archive } = trialFolder.context.subject;
  const site = trialFolder.folder('site');
  const copies = { PROOF_SUBJECT: join(site, 'subject'), PROOF_ARCHIVE: join(site, basename(archive)) };
  copyFolder(dir, copies.PROOF_SUBJECT);
  copyFileSync(archive, copies.PROOF_ARCHIVE);
  trialFolder.setEnv(copies);
  usePrefix(trialFolder, trialFolder.folder('site/prefix'));
  return site;
}

function useInstall(trialFolder: TrialFolder, { site, tools }: SharedInstall): void {
  if (existsSync(tools)) trialFolder.show(tools);
  usePrefix(trialFolder, join(trialFolder.borrow(site), 'prefix'));
}

function usePrefix(trialFolder: TrialFolder, prefix: string): void {
  trialFolder.setEnv({ PROOF_PREFIX: prefix });
  trialFolder.addToPath(join(prefix, 'bin'));
}

async function runStep(
  trialFolder: TrialFolder,
  commands: HostCommands,
  { action, present }: HostStep,
  network?: boolean,
): Promise<Observation> {
  const { discover, list, invoke, remove } = commands;
  switch (action) {
    case 'discover':
      return probe(trialFolder, discover, action);
    case 'install': {
      // Exit 0 from the install shows nothing unless something can then look for the release.
      const installed = await install(trialFolder, commands.install, network);
      return (list ?? invoke) && installed.exit === 0
        ? { ...installed, present: true, saw: 'the install command succeeded' }
        : installed;
    }
    case 'list':
      return probe(trialFolder, list, action);
    case 'invoke':
      return probe(trialFolder, present ? invoke : (invoke ?? list), action);
    case 'remove': {
      if (!remove) return probe(trialFolder, undefined, action);
      const removed = mustSucceed(remove, action, await trialFolder.run(remove));
      return removed.findings
        ? removed
        : { ...removed, ...(await probe(trialFolder, list ?? invoke, 'list')) };
    }
    default:
      return unsupported('defined by commands', { type: 'host', action });
  }
}

async function probe(
  trialFolder: TrialFolder,
  command: Command | undefined,
  action: string,
): Promise<Observation> {
  if (!command) return { untested: [`The host has no \`${action}\` command.`] };
  const exited = await trialFolder.run(command);
  return {
    ...exited,
    command: commandLine(command),
    present: exited.exit === 0,
    saw: describeRun(command, exited),
  };
}

/** An install may have to compile, so it gets longer than other steps. */
async function install(trialFolder: TrialFolder, command: Command, network = false): Promise<Observation> {
  trialFolder.environment.network ||= network;
  const exited = await trialFolder.run(command, { network, timeoutMs: SET_UP_CASE.timeout_ms });
  const partialReason = exited.exit === 0 ? undefined : partialReasonFor(command, exited, network);
  return partialReason
    ? { ...exited, command: commandLine(command), partialReason }
    : mustSucceed(command, 'install', exited);
}

/** An install that fails because the sandbox lacks a program or the network says nothing about the release. */
function partialReasonFor(
  command: Command,
  { exit, stdout, stderr }: Exited,
  network: boolean,
): PartialCause | undefined {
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
  if (!installWantedNetwork(commandLine(command), exit, stdout.text + stderr.text)) return undefined;
  if (network)
    return {
      reason: 'harness',
      detail: 'the install command could not reach the network',
      next: 'Check the network, and run again.',
    };
  return {
    reason: 'network',
    detail: 'the install command needs the network, which it does not get',
    next: 'Give the host `network: true`, or put what it downloads into the release.',
  };
}

function mustSucceed(command: Command, action: string, exited: Exited): Observation {
  const observation = { ...exited, command: commandLine(command) };
  if (exited.exit === 0) return observation;
  const fix = `Read its output, then fix the release or the host's \`${action}\` command.`;
  return {
    ...observation,
    findings: [{ code: `${action}-failed`, severity: 'error', message: describeRun(command, exited), fix }],
  };
}

function describeRun(command: Command, exited: Exited): string {
  return `\`${commandLine(command)}\` exited ${describeExit(exited)}`;
}
