// The lifecycle steps of a host that the config defines by its commands.
import { describeExit } from '../../../checks/exit.js';
import type { Command, HostCommands, HostStep } from '../../../core/generated/types.js';
import type { Exited, Observation, PartialCause } from '../../../core/observation.js';
import { commandLine } from '../../../core/process/shell.js';
import { SET_UP_CASE, unsupported } from '../../../run/workspace/host.js';
import { installWantedNetwork } from '../../../run/workspace/no-network.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';

const PROGRAM_NOT_FOUND = /^bash: (?:line \d+: )?(?:exec: )?([\w.+-]+): (?:command )?not found$/m;

export async function runStep(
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
export async function install(
  trialFolder: TrialFolder,
  command: Command,
  network = false,
): Promise<Observation> {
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
