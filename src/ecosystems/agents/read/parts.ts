// The commands and agents of a plugin, as each host looks for them. Codex has neither.
import { posix } from 'node:path';
import { textOf, textsIn } from '../../../core/json.js';
import type { FileTree } from '../../../core/subject.js';
import { below, locate, namesIn, readShipped } from '../../../subject/locate.js';
import type { Plugin, PluginHost } from './plugins.js';
import { parseSkillFile } from './skill-file.js';

export interface Part {
  kind: 'command' | 'agent';
  /** What users call it, after the plugin's name: `git:commit` for commands/git/commit.md. */
  name: string;
  path: string;
  /** Its frontmatter, where it is Markdown. */
  fields?: Readonly<Record<string, unknown>>;
}

const DEEPEST = 6;

export function readParts(tree: FileTree, plugin: Plugin, host: PluginHost): Part[] {
  if (host === 'codex') return [];
  return (['command', 'agent'] as const).flatMap((kind) => {
    const ending = host === 'gemini' && kind === 'command' ? '.toml' : '.md';
    const depth = host === 'gemini' && kind === 'agent' ? 1 : DEEPEST;
    return placesOf(plugin, `${kind}s`, host).flatMap((place) =>
      filesBelow(tree, place, depth)
        .filter((path) => path.endsWith(ending) && !/(?:^|\/)(?:readme\.md|_[^/]*)$/i.test(path))
        .map((path): Part => {
          const fields = ending === '.md' ? parseSkillFile(readShipped(tree, path)).fields : undefined;
          const folders =
            path === place
              ? []
              : path
                  .slice(place.length + 1)
                  .split('/')
                  .slice(0, -1);
          const declared = kind === 'agent' ? textOf(fields?.name) : undefined;
          return {
            kind,
            name: [...folders, declared ?? posix.basename(path, ending)].join(':'),
            path,
            fields,
          };
        }),
    );
  });
}

/** On Claude Code, what a manifest or a catalog entry names takes the place of the usual folder. */
function placesOf({ root, manifests, entries }: Plugin, field: string, host: PluginHost): string[] {
  const declaring =
    host === 'gemini' ? [] : [manifests[host], ...entries.filter((entry) => entry.host === host)];
  const declared = declaring.flatMap((file) => (file?.data[field] === undefined ? [] : [file.data[field]]));
  return [
    ...new Set((declared.length > 0 ? declared.flatMap(textsIn) : [field]).map((path) => below(root, path))),
  ];
}

/** A folder with a SKILL.md is a skill, and its other files are the skill's. */
function filesBelow(tree: FileTree, path: string, depth: number): string[] {
  if (locate(tree, path).kind === 'file') return [path];
  const names = depth > 0 ? namesIn(tree, path).filter((name) => !name.startsWith('.')) : [];
  return names.includes('SKILL.md')
    ? []
    : names.flatMap((name) => filesBelow(tree, below(path, name), depth - 1));
}
