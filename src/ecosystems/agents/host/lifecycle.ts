import type { Finding, HostStep } from '../../../core/generated/types.js';
import { listSome } from '../../../core/text.js';
import { unsupported } from '../../../run/workspace/host.js';
import type { Channel, StepResult, Unit } from './agent.js';
import { leftOut } from './channels/plugin-parts.js';
import { finding } from './findings.js';
import { checkHooks } from './hooks/check.js';
import { hasNothingToInvoke, withoutInvoking } from './probe/nothing-to-invoke.js';
import { probeAbsence, probePresence } from './probe/probe.js';
import { Refusal, type Session } from './session.js';

const ALL_REMOTE = {
  reason: 'network',
  detail: 'the catalog offers no plugin of its own, and those that live elsewhere need the network',
  next: 'Prove each of them as a subject of its own.',
} as const;

/** Does one step of a lifecycle, and says what the host then showed. */
export async function runStep(session: Session, step: HostStep): Promise<StepResult> {
  try {
    return { ...(await observe(session, step)), ...session.takeLog() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { findings: [finding('host-refused', 'error', { reason: error.message })], ...session.takeLog() };
  }
}

async function observe(session: Session, step: HostStep): Promise<StepResult> {
  const { channels, agent } = session;
  if (step.action === 'validate' && agent.validator) {
    session.recordValidator(agent.validator.name);
    return agent.validator.run(session);
  }
  if (session.plugin === '' && channels.every(({ units }) => units.length === 0))
    return addCatalog(session, step);
  if (channels.length === 0 && step.present)
    return { findings: [finding('nothing-to-install', 'error', {})] };
  switch (step.action) {
    case 'discover':
      return expectUnits(session, 'discover', 'found', 'not-discovered');
    case 'install':
      return install(session);
    case 'list':
      return expectUnits(session, 'list', 'listed', 'not-listed');
    case 'invoke':
      if (!agent.talk || hasNothingToInvoke(session, step.present)) {
        return step.present ? withoutInvoking(session) : stillInstalled(channels);
      }
      return step.present ? probePresence(session, agent.talk) : probeAbsence(session, agent.talk);
    case 'hooks':
      return checkHooks(session);
    case 'remove':
      for (const channel of channels) await channel.remove();
      return stillInstalled(channels);
    default:
      return unsupported(session.name, step);
  }
}

/** All that is left of a catalog's lifecycle when each of its plugins has one of its own. */
async function addCatalog({ channels }: Session, { action }: HostStep): Promise<StepResult> {
  if (action !== 'discover') return {};
  for (const channel of channels) await channel.discover?.();
  return {
    present: true,
    saw: 'added the catalog',
    untested: channels.flatMap(({ untested = [] }) => untested),
  };
}

async function install(session: Session): Promise<StepResult> {
  const { channels } = session;
  for (const channel of channels) await channel.install();
  const untested = [...channels.flatMap((channel) => channel.untested ?? []), ...leftOut(session)];
  if (channels.every(({ units }) => units.length === 0)) return { untested, partialReason: ALL_REMOTE };
  return { ...(await expectUnits(session, 'installed', 'installed', 'not-installed')), untested };
}

/** Asks each channel which units it shows, and reports those that are missing. */
async function expectUnits(
  { name: host, channels }: Session,
  way: 'discover' | 'installed' | 'list',
  verb: string,
  code: 'not-discovered' | 'not-installed' | 'not-listed',
): Promise<StepResult> {
  const seen: Unit[] = [];
  const findings: Finding[] = [];
  let hostWorks = true;
  for (const channel of channels) {
    const shown = (await channel[way]?.()) ?? channel.units;
    if (channel[way]) seen.push(...shown);
    const missing = channel.units.filter((unit) => !shown.includes(unit));
    hostWorks &&= shown.length > 0;
    findings.push(...missing.map(({ name, path }) => finding(code, 'error', { name }, { path })));
  }
  const untested = channels.every((channel) => channel[way])
    ? []
    : [`The host ${host} has no ${way} step for bare skills.`];
  if (seen.length === 0) return { findings, untested };
  return { present: findings.length === 0, saw: `${verb} ${namesOf(seen)}`, findings, untested, hostWorks };
}

async function stillInstalled(channels: readonly Channel[]): Promise<StepResult> {
  const held: Unit[] = [];
  for (const channel of channels) held.push(...(await channel.installed()));
  return { present: held.length > 0, saw: `the host holds ${namesOf(held) || 'nothing of the release'}` };
}

function namesOf(units: readonly Unit[]): string {
  return listSome(units.map(({ name }) => name));
}
