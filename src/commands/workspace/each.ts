import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { type ErrorFields, explained, ProofError, UnsoundLedger } from '../../core/errors.js';
import { count, listSome } from '../../core/text.js';
import { type Member, wantsMembers, type WorkspaceOptions } from '../../core/workspace.js';
import { workspaceAt } from '../../ecosystems/npm/read/workspace.js';
import type { MemberError, RootNotice, WorkspaceAnswer } from '../../publish/answers/workspace.js';
import { ARCHIVE_ENDING } from '../../subject/spec.js';

type Chosen = { workspaces: true } | { workspace: NonNullable<WorkspaceOptions['workspace']> };

/** A command that answers for one package or, when its options ask for them, for a workspace's members. */
export interface ForOneOrMany<Options, One, Many = WorkspaceAnswer<One>> {
  (options: Options & WorkspaceOptions & Chosen): Promise<Many>;
  (options: Options & WorkspaceOptions & { workspaces: boolean }): Promise<Many | One>;
  (...options: {} extends Options ? [options?: Options] : [options: Options]): Promise<One>;
}

export function forOneOrMany<
  Options extends { cwd?: string; subject?: string },
  One extends RootNotice,
  Many,
>(
  one: (options: Options) => Promise<One>,
  many: (options: Options & WorkspaceOptions) => Promise<Many>,
): ForOneOrMany<Options, One, Many> {
  const command = async (options = {} as Options & WorkspaceOptions): Promise<Many | One> =>
    wantsMembers(options) ? many(options) : { ...(await noticeAtRoot(options)), ...(await one(options)) };
  return command as ForOneOrMany<Options, One, Many>;
}

async function noticeAtRoot({
  cwd = '.',
  subject = '.',
}: {
  cwd?: string;
  subject?: string;
}): Promise<RootNotice> {
  const root = resolve(cwd, subject);
  const workspace = await workspaceAt(root).catch(() => undefined);
  const names = workspace?.members
    .filter(({ isPublic, dir }) => isPublic && dir !== root)
    .map(({ name }) => name);
  if (!names?.length) return {};
  const packages = `${count(names.length, 'package')} (${listSome(names)}) ${names.length === 1 ? 'was' : 'were'} not proved`;
  return { notice: `This is the root of a workspace, and its ${packages}. To take them, add --workspaces.` };
}

/** Does a command for one member after another. One that breaks does not stop the rest, but an abort does. */
export async function forEachMember<Item extends Member, Answer extends object>(
  members: readonly Item[],
  signal: AbortSignal | undefined,
  command: (member: Item) => Promise<Answer>,
): Promise<WorkspaceAnswer<Answer>> {
  const packages: (Answer | MemberError)[] = [];
  const broken: (ErrorFields & { name: string })[] = [];
  for (const member of members) {
    const { name, version } = member;
    let isNo = false;
    const attempt = async (): Promise<Answer> => {
      signal?.throwIfAborted();
      return command(member);
    };
    const answer = await attempt().catch((thrown: unknown): MemberError => {
      const { code, message, next } = explained(signal?.aborted ? signal.reason : thrown);
      isNo = thrown instanceof UnsoundLedger;
      return { ok: false, subject: { name, version }, error: { code, message, next } };
    });
    packages.push(answer);
    if ('error' in answer && answer.error && !isNo) broken.push({ ...answer.error, name });
  }
  const [first] = broken;
  const error = first && {
    code: first.code,
    message: `${listSome(broken.filter(({ message }) => message === first.message).map(({ name }) => name))}: ${first.message}`,
    next: first.next,
  };
  return {
    ok: packages.every((answer) => !('ok' in answer) || answer.ok),
    packages,
    ...(error && { error }),
  };
}

/** Reads `--out`, which for a workspace is a folder. */
export function folderFor({ cwd = '.', out }: { cwd?: string; out: string }): string {
  const path = resolve(cwd, out);
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats ? stats.isDirectory() : !ARCHIVE_ENDING.test(out)) return path;
  const next = 'Each member gets an archive of its own, so name a folder, such as --out ../archives.';
  throw new ProofError('usage', `--out ${out} ${stats ? 'is a file' : 'is named as an archive'}`, next);
}
