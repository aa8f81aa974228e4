import type { Finding } from '../../../../core/generated/types.js';
import { textOf } from '../../../../core/json.js';
import type { PartialCause } from '../../../../core/observation.js';
import { count } from '../../../../core/text.js';
import { onePer } from '../../../../core/wording.js';
import { type Hook, readHooks } from '../../read/hooks.js';
import { hostsOf, type PluginHost } from '../../read/plugins.js';
import type { HookedPlugin, StepResult } from '../agent.js';
import { untestedLine } from '../channels/plugin-parts.js';
import { finding } from '../findings.js';
import { downloadsDependencies } from '../probe/servers.js';
import type { Session } from '../session.js';
import { outcomeOf } from './outcome.js';
import { eventsOf, neverFires, sampleFor } from './samples.js';
import { prepareProject, startHook, waitFor } from './start.js';

interface Report {
  started: number;
  findings: Finding[];
  untested: string[];
  partialReason?: PartialCause;
  /** What each hook printed. */
  log: string[];
}

/** Each hook of the installed plugins must be loaded by the host, and each command must get through its event. */
export async function checkHooks(session: Session): Promise<StepResult> {
  const report: Report = { started: 0, findings: [], untested: [], log: [] };
  await prepareProject(session.trialFolder);
  for (const channel of session.channels) {
    for (const installed of (await channel.hookedPlugins?.()) ?? []) {
      for (const hook of loadedHooks(session, installed, report))
        await tryHook(session, installed, hook, report);
    }
  }
  const { started, findings, log, ...rest } = report;
  return {
    ...rest,
    findings: onePer(findings, ({ message, line }) => `${line} ${message}`),
    attachments: { hooks: [`Started ${count(started, 'hook')}.`, ...log].join('\n\n') },
    hostWorks: true,
  };
}

/** In the order of a session, since a later hook may read what an earlier one wrote. */
function loadedHooks({ name, subject }: Session, { plugin, events }: HookedPlugin, report: Report): Hook[] {
  const host = name as PluginHost;
  const hooks = readHooks(subject, plugin, host);
  const isLoaded = ({ event }: Hook): boolean =>
    events?.includes(event.toLowerCase()) ?? eventsOf(host).includes(event);
  // One file may hold the hooks of several hosts, each of which passes over the others' events.
  const others = hostsOf(plugin).filter((other) => other !== host);
  const isForAnother = ({ event }: Hook): boolean =>
    others.some(
      (other) =>
        eventsOf(other).includes(event) || (other === 'claude-code' && !eventsOf(host).includes(event)),
    );
  const dropped = hooks.filter((hook) => !isLoaded(hook));
  const ignored =
    events === undefined ? dropped : dropped.filter((hook) => isForAnother(hook) || !hook.command);
  const idle = hooks.filter((hook) => isLoaded(hook) && neverFires(hook, host));
  const eventNames = (list: readonly Hook[]): string[] => list.map(({ event }) => event);

  report.findings.push(
    ...dropped
      .filter((hook) => !ignored.includes(hook))
      .map((hook) => finding('hook-not-loaded', 'error', hook, hook.place)),
  );
  report.untested.push(
    ...(events === undefined ? [`Whether ${host} loads the hooks: its answer could not be read.`] : []),
    ...untestedLine(`Hooks that ${host} passes over`, eventNames(ignored)),
    ...untestedLine(
      `Hooks whose matcher ${host} never meets, since it takes no pattern there`,
      eventNames(idle),
    ),
    ...untestedLine(
      'Hooks that run no command',
      eventNames(hooks.filter((hook) => isLoaded(hook) && !hook.command)),
    ),
  );
  const order = ({ event }: Hook): number => eventsOf(host).indexOf(event) >>> 0;
  return hooks
    .filter((hook) => hook.command && isLoaded(hook) && !idle.includes(hook))
    .sort((a, b) => order(a) - order(b));
}

async function tryHook(
  session: Session,
  { plugin, root }: HookedPlugin,
  hook: Hook,
  report: Report,
): Promise<void> {
  const { event, command = '', fields, place } = hook;
  const lacks = (what: string): void =>
    void report.untested.push(`The ${event} hook in ${place.path} needs ${what}.`);
  if (textOf(fields.shell) === 'powershell') return lacks('PowerShell');
  if (JSON.stringify(fields).includes('${user_config.')) return lacks("a setting of the user's");

  const host = session.name as PluginHost;
  const sample = sampleFor(hook, host, session.trialFolder.dir);
  const exited = await startHook(session.trialFolder, hook, { host, root, sample });
  const outcome = outcomeOf(exited, sample.isComplete);
  report.started += 1;
  report.log.push(`${event}: ${command}\n${outcome.kind}\n${exited.stdout.text}${exited.stderr.text}`.trim());
  switch (outcome.kind) {
    case 'crashed':
      if (
        /Cannot find (?:module|package) '[^./]/.test(exited.stderr.text) &&
        downloadsDependencies(session, plugin.root)
      ) {
        return lacks('dependencies that the host would download');
      }
      return void report.findings.push(finding('hook-crashed', 'error', { event, how: outcome.how }, place));
    case 'refused-in-vain':
      return void report.findings.push(
        finding('hook-refusal-ignored', 'warning', { event, how: outcome.how }, place),
      );
    case 'timed-out':
      return void report.findings.push(
        finding('hook-slow', 'warning', { event, seconds: waitFor(hook, host) / 1000 }, place),
      );
    case 'lacks':
      return lacks(outcome.what);
    case 'lacks-program':
      report.partialReason ??= {
        reason: 'not-shown',
        detail: `the ${event} hook needs ${outcome.program}, which the sandbox lacks`,
        next: "Install it and name it in the host's `tools`, or correct its name.",
      };
      return;
    default:
  }
}
