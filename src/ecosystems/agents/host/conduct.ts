// What an agent did, as read from the traffic between its host and the model.
import type { ModelCall } from '../../../core/generated/types.js';
import { everyText, textAt } from '../../../core/json-fields.js';
import { type Observation, outputOf, type ToolCall } from '../../../core/observation.js';
import { escapeRegExp } from '../../../core/text.js';
import type { HostedSkill, Talk } from './agent.js';
import { type Conversation, laterTexts } from './model/conversation.js';
import type { Served } from './model/model-server.js';
import type { ModelRequest } from './model/wire.js';
import { fractionSent, shownIn } from './probe/body.js';
import type { Session } from './session.js';

type Conduct = Required<Pick<Observation, 'skillsUsed' | 'skillNames' | 'calls' | 'transcript'>>;

interface Traffic {
  /** One for each prompt. */
  runs: readonly Conversation[];
  served: readonly Served[];
  prompts: readonly string[];
}

export function conductOf(
  { skills, servers }: Session,
  talk: Talk,
  { runs, served, prompts }: Traffic,
): Conduct {
  const prefixes = servers.flatMap((server) => talk.toolPrefix?.(server) ?? []);
  const turns = served.flatMap(({ turn, text }) => (turn ? { turn, ...talk.wire.readAnswer(text) } : []));
  const texts = new Set([
    ...turns.flatMap(({ turn, text, calls }) => [
      ...turn.said,
      text,
      ...calls.flatMap(({ tool, input }) => [tool, ...everyText(input)]),
    ]),
    ...runs.flatMap(({ requests }) => requests.flatMap(({ said }) => said)),
  ]);
  const transcript = [...texts].map(withoutFraming(runs, talk, prompts)).filter((text) => text !== '');
  const used = runs.flatMap(({ requests }) => skillsUsed(requests, skills, talk));
  return {
    skillsUsed: [...new Set(used.map(({ name }) => name))],
    skillNames: new Map(skills.flatMap(({ name, handle }) => [handle, name].map((alias) => [alias, name]))),
    calls: turns.flatMap(({ calls }) => calls.map((call) => toolCall(call, talk, prefixes))),
    transcript: outputOf(transcript.join('\n')),
  };
}

/** What opens a run holds the case's prompt and the host's preamble, and neither is the agent's doing. */
function withoutFraming(
  runs: readonly Conversation[],
  { preamble }: Talk,
  prompts: readonly string[],
): (text: string) => string {
  const earlier = new Set<string>();
  const opening = new Set<string>();
  for (const { requests } of runs) {
    for (const text of requests[0]?.said ?? []) if (!earlier.has(text)) opening.add(text);
    for (const text of requests.flatMap(({ said }) => said)) earlier.add(text);
  }
  return (text) => {
    if (!opening.has(text)) return text.trim();
    const rest = `\n${(preamble ? text.replaceAll(preamble, '') : text).trim()}`;
    const prompt = prompts.map((each) => `\n${each.trim()}`).find((each) => rest.endsWith(each));
    return (prompt ? rest.slice(0, -prompt.length) : rest).trim();
  };
}

function toolCall(call: ModelCall, talk: Talk, prefixes: readonly string[]): ToolCall {
  const { tool, input } = call;
  const kinds = talk.kindsOf(call);
  const ownNames = prefixes.flatMap((prefix) => (tool.startsWith(prefix) ? tool.slice(prefix.length) : []));
  const command = kinds.includes('exec') && (textAt(input, 'command') || textAt(input, 'cmd'));
  return {
    names: [tool, ...ownNames],
    kinds,
    text: command || everyText(input).join('\n'),
    json: JSON.stringify(input),
  };
}

/** The host loaded the skill, or the agent read it. What a hook puts into every conversation is nobody's choice. */
function skillsUsed(
  requests: readonly ModelRequest[],
  skills: readonly HostedSkill[],
  talk: Talk,
): HostedSkill[] {
  const [opening, later] = [requests[0]?.texts ?? [], laterTexts(requests)];
  const loadedBy = (text: string): HostedSkill[] =>
    skills.filter((skill) => {
      const sent = talk.unwrap(text, skill);
      return sent !== undefined && fractionSent(skill.body, sent) > 0;
    });
  // Skills may begin alike. Then the one that the host loaded, or whose name the text gives, is meant.
  const usedBy = (text: string): HostedSkill[] => {
    const loaded = loadedBy(text);
    if (loaded.length > 0) return loaded;
    const shown = shownIn(text, skills);
    const named = shown.filter(({ name }) =>
      new RegExp(`name: *["']?${escapeRegExp(name)}(?![\\w-])`).test(text),
    );
    return named.length > 0 ? named : shown;
  };
  return [...opening.flatMap(loadedBy), ...later.flatMap(usedBy)];
}
