// What happens around a case's steps: its `setup` commands, and its `services`.
import { describeExit } from '../checks/exit.js';
import { formatDuration } from '../core/duration.js';
import type { Case, Finding } from '../core/generated/types.js';
import type { ServiceEnd, Workspace } from '../core/host.js';
import type { Exited, Observation } from '../core/observation.js';
import { commandLine } from '../core/process/shell.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { cutMiddle } from '../core/text.js';
import { findingMaker, hasErrors } from '../core/wording.js';

const LAST_LINES = 8;
/** Node's stack frames and footer, which would push the cause of a crash out of the last lines. */
const NOISE = /^\s*$|^ {4}at |^Node\.js v\d/;

const finding = findingMaker({
  'setup-failed': ({ command, how }: { command: string; how: string }) => ({
    message: `The setup command \`${command}\` ${how}`,
    fix: "Make it succeed. If it needs a program that is not the release's own, name that under the case's `tools`.",
  }),
  'service-failed': ({ name, how }: { name: string; how: string }) => ({
    message: `The service ${name} ${how}`,
    fix: 'It must listen on its `port` on localhost, and stay in the foreground until the case ends.',
  }),
});

export interface Prepared {
  /** Set when the case cannot start. It stands in for what the first step would have observed. */
  failure?: Observation;
  /** Stops the services. Resolves to the output of the setup and the services, and what went wrong with a service. */
  finish: () => Promise<Pick<Observation, 'attachments' | 'findings'> | undefined>;
}

/**
 * A control goes on after a failure here, since the setup may well use the release. Otherwise that failure would
 * hide a case whose own checks pass without the release.
 */
export async function prepare(
  testCase: Case,
  workspace: Workspace,
  { isControl, clean }: { isControl: boolean; clean: Cleaner },
): Promise<Prepared> {
  const { setup = [], services, timeout_ms } = testCase;
  if (setup.length === 0 && !services) return { finish: () => Promise.resolve(undefined) };
  const limit = formatDuration(timeout_ms);
  const attachments: Record<string, string> = {};
  let failure: Observation | undefined;
  for (const [index, command] of setup.entries()) {
    const seen = await workspace.perform({ type: 'exec', command, expect: {} });
    // The host has its own reason, such as a release that it could not install.
    if (seen.partialReason ?? hasErrors(seen.findings)) {
      failure = seen;
      break;
    }
    attachments[`setup ${index + 1}`] = printedBy(seen);
    if (isControl || (seen.exit === 0 && !seen.timedOut)) continue;
    const how = seen.timedOut ? `did not end within ${limit}` : `ended with ${exitInWords(seen)}`;
    const facts = { command: cutMiddle(clean(commandLine(command)), 200), how: how + lastLines(seen, clean) };
    failure = { findings: [finding('setup-failed', 'error', facts)] };
    break;
  }
  const group = services && !failure ? await workspace.startServices?.(services) : undefined;
  if (group && !group.answered && !isControl) failure = {};

  function faultOf({ name, answered, endedByItself, exited }: ServiceEnd): Finding[] {
    if (isControl || (answered && (!endedByItself || exited.exit === 0))) return [];
    const when = answered ? 'while the case ran' : 'before its port answered';
    const how = endedByItself
      ? `ended with ${exitInWords(exited)} ${when}`
      : `did not answer within ${limit}`;
    return [finding('service-failed', 'error', { name, how: how + lastLines(exited, clean) })];
  }

  return {
    failure,
    async finish() {
      const ends = (await group?.stop()) ?? [];
      for (const { name, exited } of ends) attachments[`service ${name}`] = printedBy(exited);
      return { attachments, findings: ends.flatMap(faultOf) };
    },
  };
}

function exitInWords({ exit = null, signal }: Partial<Exited>): string {
  return `exit ${describeExit({ exit, signal })}`;
}

function printedBy({ stdout, stderr }: Partial<Exited>): string {
  return (stdout?.text ?? '') + (stderr?.text ?? '');
}

function lastLines(exited: Partial<Exited>, clean: Cleaner): string {
  const lines = clean(printedBy(exited))
    .split('\n')
    .filter((line) => !NOISE.test(line));
  return lines.length === 0 ? '.' : `:\n${cutMiddle(lines.slice(-LAST_LINES).join('\n'), 1000)}`;
}
