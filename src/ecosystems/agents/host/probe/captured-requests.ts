import { HarnessError } from '../../../../core/errors.js';
import { type Conversation, laterTexts } from '../model/conversation.js';
import { inOrder, scriptedModel } from '../model/scripted.js';
import type { ModelRequest, Reply } from '../model/wire.js';
import type { HostedSkill, Talk } from '../agent.js';
import { lastWords } from '../last-words.js';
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

export async function hear(session: Session, talk: Talk): Promise<CapturedRequests> {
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
    if (error) throw brokeOff(session, error);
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

/** As few as will do. The first mentions no skill, so that its opening shows what comes uncalled. */
function planConversations(session: Session, talk: Talk): { prompt: string; calls: Reply[] }[] {
  return batchesOf(session.skills).flatMap((batch, index) => {
    const summonses = batch.flatMap((skill) => talk.summon(skill, session) ?? []);
    const calls = summonses.flatMap((summons) => ('call' in summons ? summons.call : []));
    const mentions = summonses.filter((summons) => 'mention' in summons);
    const together = mentions.flatMap(({ mention, alone }) => (alone ? [] : mention)).join(' ');
    const prompts = [...mentions.flatMap(({ mention, alone }) => (alone ? mention : [])), together];
    return [
      ...(index === 0 || calls.length > 0 ? [{ prompt: PROMPT, calls }] : []),
      ...prompts.filter(Boolean).map((prompt) => ({ prompt, calls: [] })),
    ];
  });
}

/** Never none. */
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

export function silence({ first }: CapturedRequests): string {
  return first.timedOut ? 'it timed out' : lastWords(first);
}

export function brokeOff({ name }: Session, reason: string): HarnessError {
  return new HarnessError(
    `${name} could not talk to the scripted model: ${reason}`,
    'Try again with --keep, or with the version of the host that proofledger pins.',
  );
}
