// Which members a command takes, and the options that it gets for each.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import picomatch from 'picomatch';
import valid from 'semver/functions/valid.js';
import { ProofError } from '../../core/errors.js';
import { isWithin, shownPath, slashedPath } from '../../core/folders.js';
import { groupBy } from '../../core/group.js';
import { nearestName } from '../../core/nearest.js';
import { listOf } from '../../core/option-checks.js';
import type { PlaceOptions } from '../../core/options.js';
import { withScratch } from '../../core/scratch.js';
import { listSome } from '../../core/text.js';
import type { Batch, Member, MemberOptions, Workspace, WorkspaceOptions } from '../../core/workspace.js';
import { inDependencyOrder } from '../../ecosystems/npm/read/member-graph.js';
import { workspaceAround } from '../../ecosystems/npm/read/workspace.js';

export type MembersOptions = PlaceOptions & WorkspaceOptions & { subject?: string };

export interface ChosenMember<Options> extends Member {
  /** NAME-VERSION, as `npm pack` names an archive. */
  fileName: string;
  /** For any command on one package. */
  options: Options & MemberOptions & { subject: string };
}

/** The ending of a member's export, which may share a folder with the packed archives. */
export const EXPORT_ENDING = '.proof.tgz';

/**
 * Gives `use` the chosen members, dependencies first. Until it ends, each is packed at most once, however many commands
 * get its options. SUBJECT is a folder in the workspace, or a folder of archives from `pack --workspaces`.
 */
export async function withMembers<Options extends MembersOptions, Answer>(
  options: Options,
  { scripts }: Pick<Batch, 'scripts'>,
  use: (members: ChosenMember<Options>[]) => Promise<Answer>,
): Promise<Answer> {
  const cwd = resolve(options.cwd ?? '.');
  const { workspace, packedIn } = await locateWorkspace(cwd, options.subject);
  // An empty list, as a script may compute one, must not mean every member.
  const filters = options.workspace === undefined ? undefined : (listOf(options.workspace) ?? []);
  const chosen = choose(workspace, filters, cwd);
  const archives = packedIn === undefined ? new Map<string, string>() : archivesIn(packedIn, workspace, cwd);
  const unpacked = packedIn === undefined ? [] : chosen.filter(({ dir }) => !archives.has(dir));
  if (unpacked.length > 0) {
    const message = `${options.subject} has no archive of ${listSome(unpacked.map(({ name }) => name))}`;
    throw new ProofError(
      'subject-not-found',
      message,
      'Pack with the same --workspaces or --workspace flags.',
    );
  }
  const ledgers = options.ledger || process.env['PROOFLEDGER_LEDGER'];

  return withScratch((scratch) => {
    const batch: Batch = { workspace, scratch, scripts, archives, config: options.config };
    const optionsFor = (member: Member): ChosenMember<Options>['options'] => ({
      ...options,
      workspaces: undefined,
      workspace: undefined,
      subject: archives.get(member.dir) ?? member.dir,
      ledger: ledgers && resolve(cwd, ledgers, stemOf(member, workspace)),
      member: { dir: member.dir, batch },
    });
    return use(
      chosen.map((member) => ({
        ...member,
        fileName: `${stemOf(member, workspace)}-${member.version}`,
        options: optionsFor(member),
      })),
    );
  });
}

async function locateWorkspace(
  cwd: string,
  subject = '.',
): Promise<{ workspace: Workspace; packedIn?: string }> {
  const dir = resolve(cwd, subject);
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory()) {
    const next = "Name the workspace's root, or the folder that `pack --workspaces --out` wrote.";
    throw new ProofError('usage', `a workspace's members come from a folder, and ${subject} is none`, next);
  }
  const isOfArchives =
    dir !== cwd && !['package.json', 'pnpm-workspace.yaml'].some((name) => existsSync(join(dir, name)));
  const workspace = await workspaceAround(isOfArchives ? cwd : dir);
  if (workspace) return { workspace, packedIn: isOfArchives ? dir : undefined };
  throw new ProofError(
    'workspace-missing',
    `${isOfArchives ? cwd : dir} is in no workspace that has members`,
    'Start in a folder whose package.json has "workspaces", or whose pnpm-workspace.yaml has "packages".',
  );
}

function choose({ root, members }: Workspace, filters: readonly string[] | undefined, cwd: string): Member[] {
  const all = inDependencyOrder(members).filter(({ isPublic }) => isPublic);
  for (const [name, namesakes] of groupBy(all, (member) => member.name)) {
    if (namesakes.length === 1) continue;
    const message = `${namesakes.map(({ dir }) => shownPath(cwd, dir)).join(' and ')} are both named ${name}`;
    throw new ProofError('workspace-invalid', message, 'Rename one, or mark it "private": true.');
  }
  if (all.length === 0 || filters?.length === 0) {
    const message = all.length === 0 ? `every member of ${root} is private` : 'no member was named';
    throw new ProofError('nothing-selected', message, 'To prove one package, name its folder.');
  }
  const matchers = filters?.map((filter) => {
    const matches = matcherFor(filter, root, cwd);
    if (all.some(matches)) return matches;
    const names = all.map(({ name }) => name);
    throw new ProofError(
      'nothing-selected',
      `--workspace ${filter} matches ${members.some(matches) ? 'only private members' : 'no member'}`,
      `Did you mean ${nearestName(filter, names)}? The members are ${listSome(names, 20)}.`,
    );
  });
  return all.filter((member) => matchers?.some((matches) => matches(member)) ?? true);
}

/** A path may start at the root or at `cwd`. As for npm, a folder stands for every member below it. */
function matcherFor(filter: string, root: string, cwd: string): (member: Member) => boolean {
  if (filter === '') return () => false;
  const matches = picomatch(filter.replace(/^\.\/|(?<=.)\/$/g, '') || '.', { dot: true });
  return ({ name, dir }) =>
    matches(name) ||
    [root, cwd].some(
      (base) => matches(slashedPath(base, dir)) || (base === cwd && isWithin(resolve(base, filter), dir)),
    );
}

/** `@scope/name` becomes `scope-name`, as in npm, unless that is also what another member's name becomes. */
function stemOf({ name }: Member, { members }: Workspace): string {
  const stem = (text: string, slash: string): string =>
    text.replace(/^[@.]+/, '').replaceAll(/[\\/]/g, slash);
  const isTaken = members.some(
    (other) => other.isPublic && other.name !== name && stem(other.name, '-') === stem(name, '-'),
  );
  return stem(name, isTaken ? '+' : '-');
}

/** The version in the checkout decides between several. A CI job may also have set another version before it packed. */
function archivesIn(folder: string, workspace: Workspace, cwd: string): Map<string, string> {
  const files = readdirSync(folder).filter((name) => name.endsWith('.tgz') && !name.endsWith(EXPORT_ENDING));
  const archives = new Map<string, string>();
  for (const member of workspace.members.filter(({ isPublic }) => isPublic)) {
    const start = `${stemOf(member, workspace)}-`;
    const own = files.filter(
      (name) =>
        name.startsWith(start) &&
        /^\d/.test(name.slice(start.length)) &&
        valid(name.slice(start.length, -'.tgz'.length)),
    );
    const current = `${start}${member.version}.tgz`;
    if (own.length > 1 && !files.includes(current)) {
      const message = `${shownPath(cwd, folder)} has several archives of ${member.name}: ${listSome(own)}`;
      throw new ProofError('usage', message, 'Remove the old ones, or pack into an empty folder.');
    }
    const file = files.includes(current) ? current : own[0];
    if (file !== undefined) archives.set(member.dir, join(folder, file));
  }
  return archives;
}
