// Invocation is proved by what the host sends to its model. Its exit code and its own reports prove nothing.
import type { Finding } from '../../../../core/generated/types.js';
import type { Observation } from '../../../../core/observation.js';
import { count, cutMiddle, listSome } from '../../../../core/text.js';
import type { HostedSkill, Showing, Talk } from '../agent.js';
import { sentenceAbout } from '../channels/plugin-parts.js';
import { finding, hasErrors } from '../findings.js';
import type { Session } from '../session.js';
import { quotes, shareOf, squeezed } from './body.js';
import { brokeOff, hear, type CapturedRequests, silence } from './captured-requests.js';
import { notInvoked } from './nothing-to-invoke.js';
import { judgeServers, toolsByServer } from './servers.js';

/** What the model was given of one skill. */
interface Sighting {
  skill: HostedSkill;
  /** The text that offers it. */
  listing?: string;
  /** What came when it was called for, and how much of its body that is. */
  sent?: string;
  share: number;
}

const EXCERPT = 600;

/** Every skill is offered and arrives when called for, and every server's tools are offered. */
export async function probePresence(session: Session, talk: Talk): Promise<Showing> {
  const hearing = await hear(session, talk);
  if (!hearing.opening) return { findings: [finding('host-stalled', 'error', { reason: silence(hearing) })] };
  const sightings = session.skills.map((skill) => sight(skill, talk, hearing));
  const callable = sightings.filter(({ skill }) => talk.summon(skill, session));
  const servers = await judgeServers(session, talk, hearing);
  const rest = notInvoked(session);
  const ofSkills = callable.flatMap((sighting) => judgeSkill(sighting, session, talk, hearing));
  const findings = [...ofSkills, ...servers.findings, ...rest.findings];
  const uncallable = sightings.flatMap((one) => (callable.includes(one) ? [] : one.skill.handle));
  const saw = [
    ...(callable.length > 0 ? [`the body of ${count(callable.length, 'skill')}`] : []),
    ...(servers.offered > 0 ? [`the tools of ${count(servers.offered, 'server')}`] : []),
  ].join(' and ');
  return {
    ...(saw && {
      present: !hasErrors(findings),
      saw: `the model got ${saw}`,
    }),
    ...evidenceOf(session, talk, hearing, sightings),
    findings,
    hostWorks:
      (!hasErrors(ofSkills) || callable.some(({ listing, share }) => listing !== undefined && share > 0)) &&
      (!hasErrors(servers.findings) || servers.offered > 0),
    partialReason: servers.partialReason,
    untested: [
      'The model was scripted, so nothing shows that a real one would choose a skill or a tool.',
      ...sentenceAbout('Skills that neither the model nor the user may call for', uncallable),
      ...servers.untested,
      ...rest.untested,
    ],
  };
}

/** The same probe, where nothing of the release may show. */
export async function probeAbsence(session: Session, talk: Talk): Promise<Observation> {
  const hearing = await hear(session, talk);
  if (!hearing.opening) throw brokeOff(session, silence(hearing));
  const sightings = session.skills.map((skill) => sight(skill, talk, hearing));
  const shown = [
    ...sightings.flatMap((sighting) => (isOurs(sighting) ? sighting.skill.handle : [])),
    ...[...toolsByServer(session, talk, hearing.tools).values()].flat(),
  ];
  return {
    present: shown.length > 0,
    saw: `the model got ${listSome(shown) || 'nothing of the release'}`,
    ...evidenceOf(session, talk, hearing, sightings),
  };
}

function sight(skill: HostedSkill, talk: Talk, { opening, later }: CapturedRequests): Sighting {
  const [best] = later
    .flatMap((text) => talk.unwrap(text, skill) ?? [])
    .map((sent) => ({ sent, share: shareOf(skill.body, sent) }))
    .sort((one, other) => other.share - one.share);
  return { skill, listing: opening?.texts.find((text) => talk.offers(text, skill)), share: 0, ...best };
}

function judgeSkill(
  sighting: Sighting,
  session: Session,
  talk: Talk,
  { opening }: CapturedRequests,
): Finding[] {
  const { skill, listing, sent, share } = sighting;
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
function isOurs({ skill: { description }, listing = '', share }: Sighting): boolean {
  const said = squeezed(description ?? '');
  return share > 0 || (said.length >= 40 && squeezed(listing).includes(said));
}

/** The parts of the requests that the verdict rests on. The rest is the host's own prompt. */
function evidenceOf(
  session: Session,
  talk: Talk,
  hearing: CapturedRequests,
  sightings: readonly Sighting[],
): Observation {
  const skills = sightings.map(({ skill, listing, sent }) => ({
    name: skill.handle,
    offered: listing !== undefined,
    sent: sent === undefined ? null : cutMiddle(sent.trim(), EXCERPT),
  }));
  const servers = Object.fromEntries(
    [...toolsByServer(session, talk, hearing.tools)].map(([{ name }, tools]) => [name, tools]),
  );
  session.trialFolder.environment.model = { name: 'scripted', endpoint: 'scripted' };
  return {
    command: `${session.agent.program.command} with the scripted model`,
    stderr: hearing.first.stderr,
    attachments: {
      requests: JSON.stringify({ skills, servers }, null, 2),
      transcript: hearing.first.stdout.text,
    },
  };
}
