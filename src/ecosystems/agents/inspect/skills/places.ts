import type { Finding } from '../../../../core/generated/types.js';
import type { Subject } from '../../../../core/subject.js';
import { listSome } from '../../../../core/text.js';
import { below, locate, namesIn, readShipped } from '../../../../subject/locate.js';
import { hostsOf, MANIFEST_PATHS, readPlugins } from '../../read/plugins.js';
import { parseSkillFile } from '../../read/skill-file.js';
import type { Skill } from '../../read/skills.js';
import { finding } from './wording.js';

/** Skills that lie where a host does not look, beside those that it finds. */
export function checkPlaces(subject: Subject, skills: readonly Skill[]): Finding[] {
  const plugins = readPlugins(subject);
  const shallow = plugins.filter((plugin) => hostsOf(plugin).some((host) => host !== 'codex'));
  const tooDeep = skills.filter(
    ({ plugin, grouped }) => grouped && shallow.some(({ root }) => root === plugin),
  );
  const loose = [...new Set(['', ...plugins.map(({ root }) => root)])]
    .map((root) => below(root, 'skills'))
    .filter((parent) => !skills.some(({ folder }) => folder === parent || folder === ''))
    .flatMap((parent) => namesIn(subject, parent).map((name) => below(parent, name)))
    .filter((path) => path.endsWith('.md') && parseSkillFile(readShipped(subject, path)).fields?.description);
  const linked = skills.filter(({ folder }) => subject.files.get(folder)?.link !== undefined);
  return [
    ...tooDeep.map(({ path }) => finding('skill-too-deep', 'error', {}, { path })),
    ...loose.map((path) => finding('skill-without-folder', 'warning', {}, { path })),
    ...linked.map(({ folder }) => finding('skill-linked', 'warning', {}, { path: folder })),
  ];
}

/** A line for the boundary about the skills and manifests that shipped, and that no case reads. */
export function passedOver(subject: Subject, skills: readonly Skill[]): string[] {
  const manifests = readPlugins(subject).flatMap((plugin) => Object.values(plugin.manifests));
  const read = new Set(
    [...skills, ...manifests]
      .map(({ path }) => locate(subject, path))
      .flatMap((place) => ('path' in place ? place.path : [])),
  );
  const names = ['SKILL.md', ...Object.values(MANIFEST_PATHS)];
  const others = [...subject.files.keys()].filter(
    (path) => !read.has(path) && names.some((name) => path.endsWith(`/${name}`)),
  );
  return others.length > 0
    ? [`Skills and manifests that were not taken as part of the release: ${listSome(others)}.`]
    : [];
}
