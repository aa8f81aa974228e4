import { HarnessError } from '../../../core/errors.js';
import type { Model, Permission, PromptStep } from '../../../core/generated/types.js';
import { type Observation, outputOf } from '../../../core/observation.js';
import { type Conversation, laterTexts } from './model/conversation.js';
import { isLocal, relayTo } from './model/relay.js';
import type { ModelRequest } from './model/wire.js';
import type { HostedSkill, Talk } from './agent.js';
import { failureMessage } from './failure-message.js';
import { fractionSent, showsFile } from './probe/body.js';
import type { Session } from './session.js';

/** Runs a prompt on the user's model, which the host reaches only through the relay. */
export async function runPrompt(
  session: Session,
  talk: Talk,
  model: Model,
  step: PromptStep,
): Promise<Observation> {
  const { trialFolder, agent } = session;
  const { base_url: baseUrl = talk.wire.defaultBaseUrl, key_env: keyEnv } = model;
  const endpoint = { baseUrl, key: keyEnv && process.env[keyEnv]?.trim() };
  trialFolder.environment.model = { name: model.name, endpoint: isLocal(endpoint) ? 'local' : 'remote' };
  const relay = relayTo(talk.wire, endpoint);

  return trialFolder.watch(step.expect, async () => {
    const turn = { model: model.name, permissions: step.permissions };
    // Not even `pass_env` hands the key in.
    const hidden = keyEnv === undefined ? {} : { [keyEnv]: '' };
    const conversation = await session.converse(talk, String(step.prompt), relay.answer, turn, hidden);
    const { requests, ...exited } = conversation;
    const { stdout, stderr } = exited;
    const transcript = talk.readOutput(stdout.text);
    const fault = relay.fault() ?? hostFault(session.name, conversation, transcript.error);
    if (fault) throw fault;

    const evidence = {
      command: `${agent.program.command}: ${String(step.prompt)}`,
      attachments: { transcript: stdout.text },
    };
    if (requests.length === 0) return { ...evidence, stderr, partialReason: neverAsked(transcript.answer) };
    return {
      ...evidence,
      ...exited,
      response: outputOf(transcript.answer),
      skillUsed: usesSkill(requests, session.skills, talk),
      // Each count can miss calls that the other sees: a host leaves out those that it refused, and one call may run many.
      toolCalls: Math.max(transcript.toolCalls, new Set(requests.flatMap(({ calls }) => calls)).size),
      untested: unenforced(step.permissions, session),
    };
  });
}

function hostFault(host: string, conversation: Conversation, error?: string): HarnessError | undefined {
  const { exit, timedOut, requests } = conversation;
  // An agent that is still at work when the time is up has failed the case.
  const hasCrashed = exit !== 0 && !(timedOut && requests.length > 0);
  if (error === undefined && !hasCrashed) return undefined;
  return new HarnessError(
    `${host} broke off: ${error ?? failureMessage(conversation)}`,
    "Check that model.base_url speaks this host's API, and that host/lifecycle passes.",
  );
}

function neverAsked(answer: string): Observation['partialReason'] {
  return {
    reason: 'not-shown',
    detail: `the host answered without asking the model${answer && `: ${answer.slice(0, 200)}`}`,
    next: 'Check that the prompt names no unknown command, and that no hook blocks it.',
  };
}

/** The host loaded a skill, or the agent read one. What a hook puts into every conversation is nobody's choice. */
function usesSkill(requests: readonly ModelRequest[], skills: readonly HostedSkill[], talk: Talk): boolean {
  const [opening, later] = [requests[0]?.texts ?? [], laterTexts(requests)];
  const loads = (text: string, skill: HostedSkill): boolean => {
    const sent = talk.unwrap(text, skill);
    return sent !== undefined && fractionSent(skill.body, sent) > 0;
  };
  return (
    [...opening, ...later].some((text) => skills.some((skill) => loads(text, skill))) ||
    later.some((text) => showsFile(text, skills))
  );
}

function unenforced(permissions: readonly Permission[], { name, trialFolder }: Session): string[] {
  const may = (permission: Permission): boolean => permissions.includes(permission);
  const isConfined = trialFolder.environment.isolation === 'bubblewrap';
  const notes: [boolean, string][] = [
    [
      may('exec') && !may('read'),
      'Commands can read, so leaving out `read` withheld only the tools for reading.',
    ],
    [
      may('exec') && !may('write') && !isConfined,
      'Commands can write under process isolation, so leaving out `write` withheld only the tools for writing.',
    ],
    [
      name === 'codex' && may('read') && !may('exec'),
      'Codex reads only by running commands, so without `exec` it could read neither files nor skills.',
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies ? note : []));
}
