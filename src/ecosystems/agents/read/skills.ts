import { posix } from 'node:path';
import { textOf } from '../../../core/json.js';
import type { FileTree, Subject } from '../../../core/subject.js';
import { below, locate, namesIn, readShipped } from '../../../subject/locate.js';
import { readManifest } from '../../npm/read/manifest.js';
import { declaredPaths, type Plugin, readPlugins } from './plugins.js';
import { parseSkillFile, type SkillFile } from './skill-file.js';

export interface Skill extends SkillFile {
  /** Empty when the whole subject is the skill. */
  folder: string;
  /** Its SKILL.md, in the letter case that it shipped with. */
  path: string;
  /** The declared name; else the folder's, or the subject's. */
  name: string;
  description?: string;
  /** The root of the plugin that it belongs to. */
  plugin?: string;
  /** It lies a folder deeper than some of its plugin's hosts look. */
  grouped?: boolean;
  /** It came along with an npm package of code that is no plugin. It brings in no host, and fails nothing. */
  incidental: boolean;
}

const NOT_RELEASED =
  /^(?:node_modules|dist|build|vendor|docs?|_*(?:tests?|fixtures?|examples?|samples?|templates?)_*|(?:skill-template|template-skill)s?)$/i;
/** Where a project keeps the skills that its own developers use. */
const AGENT_FOLDERS = [
  '.agents/skills',
  '.claude/skills',
  '.codex/skills',
  '.gemini/skills',
  '.github/skills',
];
const PROJECT_FILES = [
  'package.json',
  'pyproject.toml',
  'Cargo.toml',
  'go.mod',
  'Makefile',
  'pom.xml',
  'src',
];

/** The skills that the subject releases: those that a host or an installer would look for. */
export function readSkills(subject: Subject): Skill[] {
  const plugins = readPlugins(subject);
  const owners = new Map<string, Pick<Skill, 'plugin' | 'grouped'>>();
  if (!plugins.some(({ root }) => root === '')) {
    for (const folder of bareFolders(subject, plugins.length > 0)) owners.set(folder, {});
  }
  for (const plugin of plugins) {
    for (const folder of groupedFolders(subject, plugin))
      owners.set(folder, { plugin: plugin.root, grouped: true });
    for (const folder of pluginFolders(subject, plugin)) owners.set(folder, { plugin: plugin.root });
  }
  const incidental = plugins.length === 0 && isCodePackage(subject);
  return [...owners].map(([folder, owner]) => ({ ...readSkill(subject, folder), ...owner, incidental }));
}

function readSkill(subject: Subject, folder: string): Omit<Skill, 'incidental'> {
  const path = below(folder, skillFileIn(subject, folder) ?? '');
  const file = parseSkillFile(readShipped(subject, path));
  const name = textOf(file.fields?.name)?.trim() || posix.basename(folder) || subject.release.name;
  return { ...file, folder, path, name, description: textOf(file.fields?.description)?.trim() };
}

function pluginFolders(tree: FileTree, plugin: Plugin): string[] {
  const folders = [below(plugin.root, 'skills'), ...declaredPaths(plugin, 'skills')].flatMap((folder) =>
    isSkill(tree, folder) ? [folder] : foldersIn(tree, folder).filter((child) => isSkill(tree, child)),
  );
  return folders.length === 0 && isSkill(tree, plugin.root) ? [plugin.root] : folders;
}

/** Those in `skills/GROUP/NAME`. A plugin that names its skills may keep such ones out on purpose. */
function groupedFolders(tree: FileTree, plugin: Plugin): string[] {
  const usual = below(plugin.root, 'skills');
  if (declaredPaths(plugin, 'skills').length > 0 || isSkill(tree, usual)) return [];
  return skillsBelow(tree, usual, 2).filter((folder) => posix.dirname(folder) !== usual);
}

function bareFolders(subject: Subject, hasPlugins: boolean): string[] {
  if (isSkill(subject, '')) return [''];
  const listed = skillsBelow(subject, 'skills', 2);
  if (hasPlugins) return listed;
  const beside = foldersIn(subject, '').filter((folder) => isReleased(folder) && !folder.startsWith('.'));
  const found = [...listed, ...beside.filter((folder) => isSkill(subject, folder))];
  if (found.length > 0 || PROJECT_FILES.some((path) => locate(subject, path).kind !== 'missing'))
    return found;
  // With no project to develop, skills are what the tree is for, wherever it keeps them.
  const grouped = beside.flatMap((folder) => skillsBelow(subject, folder, 3));
  if (grouped.length > 0) return grouped;
  return (
    AGENT_FOLDERS.map((folder) => skillsBelow(subject, folder, 1)).find(({ length }) => length > 0) ?? []
  );
}

/** A SKILL.md inside a skill is one of that skill's files. */
function skillsBelow(tree: FileTree, parent: string, depth: number): string[] {
  return foldersIn(tree, parent).flatMap((folder) => {
    if (isSkill(tree, folder)) return /\/_*templates?$/i.test(folder) ? [] : [folder];
    return depth > 1 && isReleased(folder) ? skillsBelow(tree, folder, depth - 1) : [];
  });
}

function foldersIn(tree: FileTree, parent: string): string[] {
  return namesIn(tree, parent)
    .map((name) => below(parent, name))
    .filter((path) => locate(tree, path).kind === 'folder');
}

function isReleased(folder: string): boolean {
  return !NOT_RELEASED.test(posix.basename(folder));
}

function isSkill(tree: FileTree, folder: string): boolean {
  return skillFileIn(tree, folder) !== undefined;
}

/** A `skill.md` counts, so that it can be reported: it works on its author's disk and on no host. */
function skillFileIn(tree: FileTree, folder: string): string | undefined {
  return namesIn(tree, folder).find(
    (name) => name.toLowerCase() === 'skill.md' && locate(tree, below(folder, name)).kind === 'file',
  );
}

function isCodePackage(subject: Subject): boolean {
  if (!subject.isNpmPackage) return false;
  const { main, exports, bin, types } = readManifest(subject) ?? {};
  return Boolean(main ?? exports ?? bin ?? types) || subject.files.has('index.js');
}
