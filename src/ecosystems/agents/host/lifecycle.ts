import type { Finding, HostStep } from '../../../core/generated/types.js';
import { listSome } from '../../../core/text.js';
import { unsupported } from '../../../run/workspace/host.js';
import type { Channel, Showing, Unit } from './agent.js';
import { leftOut } from './channels/plugin-parts.js';
import { finding } from './findings.js';
import { hasNothingToInvoke, withoutInvoking } from './probe/nothing-to-invoke.js';
import { probeAbsence, probePresence } from './probe/probe.js';
import { Refusal, type Session } from './session.js';

const ALL_REMOTE = {
  reason: 'network',
  detail: 'the catalog offers no plugin of its own, and those that live elsewhere need the network',
  next: 'Prove each of them as a subject of its own.',
} as const;

/** Does one step of a lifecycle, and says what the host then showed. */
export async function act(session: Session, step: HostStep): Promise<Showing> {
  try {
    return { ...(await observe(session, step)), ...session.takeLog() };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { findings: [finding('host-refused', 'error', { reason: error.message })], ...session.takeLog() };
  }
}

async function observe(session: Session, step: HostStep): Promise<Showing> {
  const { channels, agent } = session;
  if (channels.length === 0 && step.present)
    return { findings: [finding('nothing-to-install', 'error', {})] };
  switch (step.action) {
    case 'discover':
      return look(session, 'discover', 'found', 'not-discovered');
    case 'install':
      return install(session);
    case 'list':
      return look(session, 'list', 'listed', 'not-listed');
    case 'invoke':
      if (!agent.talk || hasNothingToInvoke(session)) {
        return step.present ? withoutInvoking(session) : remains(channels);
      }
      return step.present ? probePresence(session, agent.talk) : probeAbsence(session, agent.talk);
    case 'remove':
      for (const channel of channels) await channel.remove();
      return remains(channels);
    default:
      return unsupported(session.name, step);
  }
}

async function install(session: Session): Promise<Showing> {
  const { channels } = session;
  for (const channel of channels) await channel.install();
  const untested = [...channels.flatMap((channel) => channel.untested ?? []), ...leftOut(session)];
  if (channels.every(({ units }) => units.length === 0)) return { untested, partialReason: ALL_REMOTE };
  return { ...(await look(session, 'holds', 'installed', 'not-installed')), untested };
}

/** Every unit must show, on each channel that has this way to look. */
async function look(
  { name: host, channels }: Session,
  way: 'discover' | 'holds' | 'list',
  verb: string,
  code: 'not-discovered' | 'not-installed' | 'not-listed',
): Promise<Showing> {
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

async function remains(channels: readonly Channel[]): Promise<Showing> {
  const held: Unit[] = [];
  for (const channel of channels) held.push(...(await channel.holds()));
  return { present: held.length > 0, saw: `the host holds ${namesOf(held) || 'nothing of the release'}` };
}

function namesOf(units: readonly Unit[]): string {
  return listSome(units.map(({ name }) => name));
}
