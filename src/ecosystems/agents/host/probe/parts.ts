// Whether a host loaded the commands and agents of a plugin.
import { posix } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { everyText, jsonLines, textAt, valueAt } from '../../../../core/json-fields.js';
import { textOf } from '../../../../core/json.js';
import { decodeText } from '../../../../core/read-text.js';
import { readShipped } from '../../../../subject/locate.js';
import type { HostedPart, PartStatus, Talk } from '../agent.js';
import type { Conversation } from '../model/conversation.js';
import { inOrder, scriptedModel } from '../model/scripted.js';
import type { Session } from '../session.js';
import { squeezed } from './body.js';

/** Claude Code names all that it loaded in its first event. */
export function partsInClaude({ parts }: Session, { stdout }: Conversation): PartStatus[] {
  const init = jsonLines(stdout.text).find((event) => textAt(event, 'subtype') === 'init');
  return parts.map((part) => {
    const listed = valueAt(init, part.kind === 'command' ? 'slash_commands' : 'agents');
    const isUnlisted = /^(?:false|no|off|0)$/i.test(String(part.fields?.['user-invocable']));
    if (!Array.isArray(listed) || isUnlisted) return { part };
    // Which of its two names a part goes by depends on its frontmatter, and on how the manifest names its folder.
    const names = [part.name.split(':').at(-1), posix.basename(part.path, '.md'), textOf(part.fields?.name)];
    const isIt = (handle: string): boolean =>
      handle.startsWith(`${part.owner}:`) &&
      names.some((name) => name !== undefined && handle.endsWith(`:${name}`));
    return { part, isLoaded: everyText(listed).some(isIt) };
  });
}

/**
 * Gemini CLI lists its agents for the model. It reads all its commands when it is given one, and logs each file that
 * it refuses. So one command is run, and its prompt reaching the model shows that the others were read too.
 */
export async function partsInGemini(
  session: Session,
  first: Conversation,
  talk: Talk,
): Promise<PartStatus[]> {
  const commands = session.parts.filter(({ kind }) => kind === 'command');
  const [tried] = commands.flatMap((part) => {
    const opening = openingOf(session, part);
    return opening === undefined ? [] : { name: part.name, opening };
  });
  const turn = { model: talk.scriptedModel, permissions: [], probing: true };
  const model = scriptedModel(talk.wire, inOrder([]));
  const run =
    commands.length > 0
      ? await session.converse(talk, `/${tried?.name ?? 'proofledger'}`, model, turn)
      : first;
  const hasRun = tried && run.requests[0]?.texts.some((text) => squeezed(text).includes(tried.opening));

  return session.parts.map((part) => {
    const file = `/${part.owner}/${posix.relative(part.root, part.path)}`;
    const refusal = run.stderr.text.split(/\n(?=\[)/).find((entry) => entry.includes(file));
    if (refusal !== undefined) {
      const [own = ''] = refusal.slice(refusal.indexOf(file) + file.length).split(/\n(?!\()/);
      return {
        part,
        isLoaded: false,
        reason: own.replace(/^[.:\s]+|(?:Validation errors)?:\s*$/g, '').replaceAll('\n', ' '),
      };
    }
    const isListed = (text: string): boolean =>
      text.includes(`- ${part.name} -> `) || text.includes(`<name>${part.name}</name>`);
    const isSeen = part.kind === 'command' ? hasRun : first.requests[0]?.texts.some(isListed);
    return { part, isLoaded: isSeen || undefined };
  });
}

/** The start of a command's prompt. Undefined when the prompt would run a command or read a file. */
function openingOf({ subject }: Session, { path }: HostedPart): string | undefined {
  try {
    const prompt = textOf(parseToml(decodeText(readShipped(subject, path) ?? Buffer.alloc(0))).prompt) ?? '';
    return /[!@]\{/.test(prompt)
      ? undefined
      : squeezed(prompt.split('{{args}}')[0] ?? '').slice(0, 80) || undefined;
  } catch {
    return undefined;
  }
}
