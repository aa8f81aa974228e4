import type { Observation } from '../../../../core/observation.js';
import type { Subject } from '../../../../core/subject.js';
import { below, locate } from '../../../../subject/locate.js';
import type { Plugin } from '../../read/plugins.js';
import type { StepResult } from '../agent.js';
import { untestedLine } from '../channels/plugin-parts.js';
import { finding } from '../findings.js';
import type { Session } from '../session.js';

/** The parts of a plugin that are not probed: each one's usual path, and its field in a manifest. */
const OTHER_PARTS = [
  ['commands', 'commands'],
  ['agents', 'agents'],
  ['hooks', 'hooks'],
  ['output-styles', 'outputStyles'],
  ['themes', 'themes'],
  ['monitors', 'monitors'],
  ['policies', 'excludeTools'],
  ['bin', 'dependencies'],
  ['.lsp.json', 'lspServers'],
  ['.app.json', 'apps'],
  ['GEMINI.md', 'contextFileName'],
] as const;

/** Commands and agents are looked for only where they should be there. */
export function hasNothingToInvoke({ skills, servers, parts }: Session, present = false): boolean {
  return (
    skills.length === 0 &&
    !servers.some(({ origin }) => origin === 'release') &&
    !(present && parts.length > 0)
  );
}

/** The invoke step, where there is no model to ask or nothing to ask it for. */
export function withoutInvoking(session: Session): StepResult {
  const { findings, untested } = notInvoked(session);
  const why = session.agent.talk
    ? 'The release has no skill, server, command or agent to invoke.'
    : `The host ${session.name} has no invoke step.`;
  return { findings, untested: [why, ...untested], hostWorks: true };
}

/** Lists the parts that are not invoked, and reports each plugin that has no parts at all. */
export function notInvoked(session: Session): Required<Pick<Observation, 'findings' | 'untested'>> {
  const { subject, channels, skills, servers } = session;
  const plugins = [...new Set(channels.flatMap((channel) => channel.plugins ?? []))];
  const isEmpty = (plugin: Plugin): boolean =>
    !skills.some((skill) => skill.plugin === plugin.root) &&
    !servers.some(({ root }) => root === plugin.root) &&
    otherParts(subject, plugin).length === 0;
  const foreign = servers.flatMap(({ name, origin }) => (origin === 'release' ? [] : name));
  return {
    findings: plugins.filter(isEmpty).map((plugin) => {
      return finding('plugin-empty', 'error', {}, { path: filesOf(plugin)[0]?.path });
    }),
    untested: [
      ...untestedLine('MCP servers that are remote, or not of this release', foreign),
      ...untestedLine(
        'Parts of the plugin that were installed and not invoked',
        // Hooks have a case of their own.
        plugins.flatMap((plugin) => otherParts(subject, plugin)).filter((part) => part !== 'hooks'),
      ),
    ],
  };
}

function otherParts(subject: Subject, plugin: Plugin): string[] {
  return OTHER_PARTS.flatMap(([path, field]) => {
    if (locate(subject, below(plugin.root, path)).kind !== 'missing') return path;
    return filesOf(plugin).some(({ data }) => data[field] !== undefined) ? field : [];
  });
}

function filesOf({
  manifests,
  entries,
}: Plugin): { path: string; data: Readonly<Record<string, unknown>> }[] {
  return [...Object.values(manifests), ...entries];
}
