// Invocation is proved by what the host sends to its model. Its exit code and its own reports prove nothing.
import type { Finding } from '../../../../core/generated/types.js';
import type { Observation } from '../../../../core/observation.js';
import { count, cutMiddle, listSome } from '../../../../core/text.js';
import { hasErrors } from '../../../../core/wording.js';
import type { HostedSkill, PartStatus, StepResult, Talk } from '../agent.js';
import { untestedLine } from '../channels/plugin-parts.js';
import { finding } from '../findings.js';
import type { Session } from '../session.js';
import { quotes, fractionSent, squeezed } from './body.js';
import { cannotTalk, captureRequests, type CapturedRequests, whyNoRequest } from './captured-requests.js';
import { notInvoked } from './nothing-to-invoke.js';
import { checkServers, toolsByServer } from './servers.js';

/** What the model was given of one skill. */
interface Delivery {
  skill: HostedSkill;
  /** The text that offers it. */
  listing?: string;
  /** What came when it was called for, and how much of its body that is. */
  sent?: string;
  share: number;
}

const EXCERPT = 600;

/** Every skill is offered and arrives when called for, every server's tools are offered, and every part is loaded. */
export async function probePresence(session: Session, talk: Talk): Promise<StepResult> {
  const captured = await captureRequests(session, talk);
  if (!captured.opening)
    return { findings: [finding('host-stalled', 'error', { reason: whyNoRequest(captured) })] };
  const deliveries = session.skills.map((skill) => deliveryOf(skill, talk, captured));
  const callable = deliveries.filter(({ skill }) => talk.triggerFor(skill, session));
  const servers = await checkServers(session, talk, captured);
  const rest = notInvoked(session);
  const parts =
    session.parts.length > 0 ? ((await talk.partsLoaded?.(session, captured.first, talk)) ?? []) : [];
  const partsWhere = (isLoaded?: boolean): PartStatus[] =>
    parts.filter((status) => status.isLoaded === isLoaded);
  const ofParts = partsWhere(false).map(({ part, reason }) =>
    finding(`${part.kind}-not-loaded`, 'error', { name: part.name, reason }, { path: part.path }),
  );
  const ofSkills = callable.flatMap((delivery) => checkSkill(delivery, session, talk, captured));
  const findings = [...ofSkills, ...servers.findings, ...ofParts, ...rest.findings];
  const uncallable = deliveries.flatMap((one) => (callable.includes(one) ? [] : one.skill.handle));
  const saw = [
    ...(callable.length > 0 ? [`the body of ${count(callable.length, 'skill')}`] : []),
    ...(servers.offered > 0 ? [`the tools of ${count(servers.offered, 'server')}`] : []),
  ].join(' and ');
  const loaded = ['command', 'agent']
    .map((kind) => [partsWhere(true).filter(({ part }) => part.kind === kind).length, kind] as const)
    .flatMap(([amount, kind]) => (amount > 0 ? count(amount, kind) : []))
    .join(' and ');
  return {
    ...((saw || loaded) && {
      present: !hasErrors(findings),
      saw: [saw && `the model got ${saw}`, loaded && `the host loaded ${loaded}`].filter(Boolean).join('; '),
    }),
    ...evidenceOf(session, talk, captured, deliveries),
    findings,
    hostWorks:
      (!hasErrors(ofSkills) || callable.some(({ listing, share }) => listing !== undefined && share > 0)) &&
      (!hasErrors(servers.findings) || servers.offered > 0),
    partialReason: servers.partialReason,
    untested: [
      'The model was scripted, so nothing shows that a real one would choose a skill or a tool.',
      ...untestedLine('Skills that neither the model nor the user may call for', uncallable),
      ...untestedLine(
        'Commands and agents that the host does not show',
        partsWhere(undefined).map(({ part }) => part.name),
      ),
      ...servers.untested,
      ...rest.untested,
    ],
  };
}

/** The same probe, where nothing of the release may show. */
export async function probeAbsence(session: Session, talk: Talk): Promise<Observation> {
  const captured = await captureRequests(session, talk);
  if (!captured.opening) throw cannotTalk(session, whyNoRequest(captured));
  const deliveries = session.skills.map((skill) => deliveryOf(skill, talk, captured));
  const shown = [
    ...deliveries.flatMap((delivery) => (isOurs(delivery) ? delivery.skill.handle : [])),
    ...[...toolsByServer(session, talk, captured.tools).values()].flat(),
  ];
  return {
    present: shown.length > 0,
    saw: `the model got ${listSome(shown) || 'nothing of the release'}`,
    ...evidenceOf(session, talk, captured, deliveries),
  };
}

function deliveryOf(skill: HostedSkill, talk: Talk, { opening, later }: CapturedRequests): Delivery {
  const [best] = later
    .flatMap((text) => talk.unwrap(text, skill) ?? [])
    .map((sent) => ({ sent, share: fractionSent(skill.body, sent) }))
    .sort((one, other) => other.share - one.share);
  return { skill, listing: opening?.texts.find((text) => talk.offers(text, skill)), share: 0, ...best };
}

function checkSkill(
  delivery: Delivery,
  session: Session,
  talk: Talk,
  { opening }: CapturedRequests,
): Finding[] {
  const { skill, listing, sent, share } = delivery;
  const [name, place] = [{ name: skill.handle }, { path: skill.path }];
  if (listing === undefined && !talk.isUnlisted?.(skill, session)) {
    return [finding('skill-not-offered', 'error', name, place)];
  }
  if (share === 0)
    return [finding(sent === undefined ? 'skill-not-loaded' : 'skill-shadowed', 'error', name, place)];
  // Descriptions are sent early by design, and the start of the body may stand in for a missing one.
  const isDescription =
    skill.description === undefined ||
    session.skills.some((one) => quotes(one.description ?? '', skill.body));
  const isEarly = !isDescription && opening?.texts.some((text) => quotes(text, skill.body));
  return [
    ...(share < 1
      ? [finding('skill-truncated', 'warning', { ...name, share: Math.floor(share * 100) }, place)]
      : []),
    ...(isEarly ? [finding('skill-preloaded', 'warning', name, place)] : []),
  ];
}

/** One of the host's own skills may have the same name, so the name alone says nothing. */
function isOurs({ skill: { description }, listing = '', share }: Delivery): boolean {
  const said = squeezed(description ?? '');
  return share > 0 || (said.length >= 40 && squeezed(listing).includes(said));
}

/** Keeps the parts of the requests that concern the release. The rest is the host's own prompt. */
function evidenceOf(
  session: Session,
  talk: Talk,
  captured: CapturedRequests,
  deliveries: readonly Delivery[],
): Observation {
  const skills = deliveries.map(({ skill, listing, sent }) => ({
    name: skill.handle,
    offered: listing !== undefined,
    sent: sent === undefined ? null : cutMiddle(sent.trim(), EXCERPT),
  }));
  const servers = Object.fromEntries(
    [...toolsByServer(session, talk, captured.tools)].map(([{ name }, tools]) => [name, tools]),
  );
  session.trialFolder.environment.model = { name: 'scripted', endpoint: 'scripted' };
  return {
    command: `${session.agent.program.command} with the scripted model`,
    stderr: captured.first.stderr,
    attachments: {
      requests: JSON.stringify({ skills, servers }, null, 2),
      transcript: captured.first.stdout.text,
    },
  };
}
