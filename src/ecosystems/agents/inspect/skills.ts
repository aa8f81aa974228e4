import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import type { Subject } from '../../../core/subject.js';
import { below, locate, namesIn, readShipped } from '../../../subject/locate.js';
import { parseSkillFile, type SkillFault } from '../read/skill-file.js';
import { readSkills, type Skill } from '../read/skills.js';
import { listSome } from '../../../core/text.js';
import { hostsOf, MANIFEST_PATHS, readPlugins } from '../read/plugins.js';
import { checkBundledFiles } from './skills/bundled-files.js';
import { checkFields } from './skills/fields.js';
import { finding } from './skills/wording.js';

const ADVISED_LINES = 500;

export const inspectSkills: Inspector = (subject) => {
  const skills = readSkills(subject);
  const findings = [
    ...skills.flatMap((skill) => [...checkFile(skill), ...checkFields(skill), ...checkBody(skill)]),
    ...skills.flatMap((skill) => checkBundledFiles(subject, skill)),
    ...checkDuplicates(skills),
    ...checkPlaces(subject, skills),
    ...checkSymbolicLinks(subject, skills),
  ];
  const untested = passedOver(subject, skills);
  if (!skills.some(({ incidental }) => incidental)) return Promise.resolve({ findings, untested });
  untested.push('Whether the skills load: the package is no plugin, so their faults are only warnings.');
  const warnings = findings.map((fault): Finding => ({ ...fault, severity: 'warning' }));
  return Promise.resolve({ findings: warnings, untested });
};

function checkFile({ path, faults }: Skill): Finding[] {
  const name = posix.basename(path);
  return [
    ...(name === 'SKILL.md' ? [] : [finding('skill-file-name', 'error', { name }, { path })]),
    ...faults.map((fault) => describeFault(path, fault)),
  ];
}

function describeFault(path: string, { kind, line, detail = '' }: SkillFault): Finding {
  const place = { path, line };
  switch (kind) {
    case 'too-large':
      return finding('skill-too-large', 'error', {}, place);
    case 'not-utf8':
      return finding('skill-encoding', 'error', {}, place);
    case 'bom':
      return finding('skill-bom', 'error', {}, place);
    case 'padded-fence':
      return finding('skill-fence-padded', 'error', {}, place);
    case 'unquoted-colon':
      return finding('skill-yaml-colon', 'error', {}, place);
    case 'yaml':
      return finding('skill-yaml-invalid', 'error', { detail }, place);
    case 'absent':
    case 'unclosed':
    case 'late-fence':
      return finding('skill-frontmatter-missing', 'error', { fault: kind }, place);
  }
}

function checkBody({ path, body, fields }: Skill): Finding[] {
  if (fields === undefined) return [];
  if (body.trim() === '') return [finding('skill-body-empty', 'warning', {}, { path })];
  const lines = body.trim().split('\n').length;
  return lines > ADVISED_LINES ? [finding('skill-body-long', 'warning', { lines }, { path })] : [];
}

/** Each plugin has names of its own. Copies of a skill in folders of the same name are meant for different hosts. */
function checkDuplicates(skills: readonly Skill[]): Finding[] {
  const firsts = new Map<string, Skill>();
  return skills.flatMap((skill) => {
    const key = JSON.stringify([skill.plugin, skill.name]);
    const first = firsts.get(key) ?? skill;
    firsts.set(key, first);
    if (first === skill) return [];
    const fault = finding(
      'skill-name-duplicate',
      'error',
      { name: skill.name, otherPath: first.path },
      { path: skill.path },
    );
    const isCopy = posix.basename(first.folder) === posix.basename(skill.folder);
    return isCopy && (skill.plugin !== undefined || first.body === skill.body) ? [] : [fault];
  });
}

/** `package/plugins` looks after the links in a plugin. */
function checkSymbolicLinks(subject: Subject, skills: readonly Skill[]): Finding[] {
  const bare = skills.filter(({ plugin }) => plugin === undefined);
  if (bare.length === 0) return [];
  const prefixes = ['skills/', ...bare.map(({ folder }) => folder && `${folder}/`)];
  return [...subject.files]
    .filter(([path, { link }]) => link !== undefined && !('path' in locate(subject, path)))
    .filter(([path]) => prefixes.some((prefix) => path.startsWith(prefix)))
    .map(([path]) => finding('skill-link-broken', 'error', {}, { path }));
}

/** Skills that lie where a host does not look, beside those that it finds. */
function checkPlaces(subject: Subject, skills: readonly Skill[]): Finding[] {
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
function passedOver(subject: Subject, skills: readonly Skill[]): string[] {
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
