import { HarnessError } from '../../../../core/errors.js';
import { type Conversation, laterTexts } from '../model/conversation.js';
import { inOrder, scriptedModel } from '../model/scripted.js';
import type { ModelRequest, Reply } from '../model/wire.js';
import type { HostedSkill, Talk } from '../agent.js';
import { failureMessage } from '../failure-message.js';
import type { Session } from '../session.js';

const PROMPT = 'proofledger is checking which skills and tools you are given.';
/** More in one conversation, and a host would start to shorten it. */
const BATCH = { skills: 25, characters: 200_000 };

/** What the host sent to the scripted model while every skill was called for. */
export interface CapturedRequests {
  /** The first request, made before anything was called for. Undefined when the host made none. */
  opening?: ModelRequest;
  /** The conversation that it opened. */
  first: Conversation;
  /** The texts that came later, and that the opening did not hold. */
  later: string[];
  tools: string[];
}

export async function captureRequests(session: Session, talk: Talk): Promise<CapturedRequests> {
  const conversations: Conversation[] = [];
  for (const { prompt, calls } of planConversations(session, talk)) {
    // A skill may run in a conversation of its own, which gets no calls.
    const script = (request: ModelRequest): Reply =>
      inOrder(request.texts.some((text) => text.includes(PROMPT)) ? calls : [])(request);
    const turn = { model: talk.scriptedModel, permissions: [], probing: true };
    const conversation = await session.converse(talk, prompt, scriptedModel(talk.wire, script), turn);
    conversations.push(conversation);
    if (conversations[0]?.requests.length === 0) break;
    const error = conversation.requests.length > 0 && talk.readOutput(conversation.stdout.text).error;
    if (error) throw cannotTalk(session, error);
  }
  const [first] = conversations as [Conversation];
  const [opening] = first.requests;
  const requests = conversations.flatMap((conversation) => conversation.requests);
  return {
    opening,
    first,
    later: laterTexts(requests),
    tools: [...new Set(requests.flatMap(({ tools }) => tools))],
  };
}

/** The first conversation mentions no skill, so its first request shows what the host sends unasked. */
function planConversations(session: Session, talk: Talk): { prompt: string; calls: Reply[] }[] {
  return batchesOf(session.skills).flatMap((batch, index) => {
    const triggers = batch.flatMap((skill) => talk.triggerFor(skill, session) ?? []);
    const calls = triggers.flatMap((trigger) => ('call' in trigger ? trigger.call : []));
    const mentions = triggers.filter((trigger) => 'mention' in trigger);
    const together = mentions.flatMap(({ mention, alone }) => (alone ? [] : mention)).join(' ');
    const prompts = [...mentions.flatMap(({ mention, alone }) => (alone ? mention : [])), together];
    return [
      ...(index === 0 || calls.length > 0 ? [{ prompt: PROMPT, calls }] : []),
      ...prompts.filter(Boolean).map((prompt) => ({ prompt, calls: [] })),
    ];
  });
}

/** There is always one batch, even if it is empty. */
function batchesOf(skills: readonly HostedSkill[]): HostedSkill[][] {
  let batch: HostedSkill[] = [];
  const batches = [batch];
  for (const skill of skills) {
    const characters = batch.reduce((sum, { body }) => sum + body.length, 0);
    if (batch.length >= BATCH.skills || characters >= BATCH.characters) batches.push((batch = []));
    batch.push(skill);
  }
  return batches;
}

export function whyNoRequest({ first }: CapturedRequests): string {
  return first.timedOut ? 'it timed out' : failureMessage(first);
}

export function cannotTalk({ name }: Session, reason: string): HarnessError {
  return new HarnessError(
    `${name} could not talk to the scripted model: ${reason}`,
    'Try again with --keep, or with the version of the host that proofledger pins.',
  );
}
