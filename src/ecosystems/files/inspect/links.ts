import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { setImmediate } from 'node:timers/promises';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { type FileTree, MARKDOWN_FILE, type Subject } from '../../../core/subject.js';
import { count, listSome } from '../../../core/text.js';
import { below, locate, namesIn, readShipped } from '../../../subject/locate.js';
import { readSkills, type Skill } from '../../agents/read/skills.js';
import { readManifest } from '../../npm/read/manifest.js';
import { LIMITS } from '../../../core/limits.js';
import { decodeText } from '../../../core/read-text.js';
import { type Link, type Page, parsePage } from './links/markdown.js';
import { finding } from './wording.js';

interface Site {
  subject: Subject;
  pages: Pages;
  /** By folder. */
  skills: ReadonlyMap<string, Skill>;
}

const OUTSIDE = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
const TEMPLATED = /[{}$<>*…]|\.{3}|^~/;
/** In a skill, these are for people or are filled in later. The agent follows no link in them. */
const NOT_INSTRUCTIONS =
  /(?:^|\/)(?:(?:readme|changelog|contributing|security|code_of_conduct)[^/]*$|(?:assets|templates?|examples?|tests?|\.github)\/)|template[^/]*$/i;
/** Instructions show the agent how to write a link with the likes of `[title](url)` or `(path/to/file.md)`. */
const STAND_IN = /^[^./#]*$|(?:^|\/)path\/to\/|^\//;

export const inspectLinks: Inspector = async (subject) => {
  const skills = readSkills(subject).filter(({ incidental }) => !incidental);
  const site = {
    subject,
    pages: new Pages(subject),
    skills: new Map(skills.map((skill) => [skill.folder, skill])),
  };
  const findings: Finding[][] = [];
  const outside = new Set<string>();
  const unread: string[] = [];
  for (const [path, file] of subject.files) {
    if (!MARKDOWN_FILE.test(path) || file.link !== undefined || /(?:^|\/)node_modules\//.test(path)) continue;
    const links = site.pages.at(path)?.links;
    if (links === undefined) unread.push(path);
    const distinct = [...new Map(links?.toReversed().map((link) => [link.target, link])).values()];
    for (const { target } of distinct) if (OUTSIDE.test(target)) outside.add(target);
    findings.push(distinct.sort((a, b) => a.line - b.line).flatMap((link) => checkLink(site, path, link)));
    await setImmediate();
  }
  return { findings: findings.flat(), untested: boundaryOf([...outside], unread) };
};

function checkLink(site: Site, path: string, link: Link): Finding[] {
  if (OUTSIDE.test(link.target) || TEMPLATED.test(link.target)) return [];
  const skill = skillAround(site, path);
  const fault = followLink(site, path, link, skill);
  if (fault === undefined) return [];
  const inSkill = skill && path.slice(skill.folder.length);
  const isFollowed = inSkill !== undefined && !NOT_INSTRUCTIONS.test(inSkill) && !STAND_IN.test(link.target);
  return [isFollowed ? fault : { ...fault, severity: 'warning' }];
}

function followLink(site: Site, path: string, { target, line }: Link, skill?: Skill): Finding | undefined {
  const [, written = '', anchor = ''] = /^([^?#]*)[^#]*#?([^]*)$/.exec(target) ?? [];
  const wanted = written === '' ? path : pathFrom(posix.dirname(path), written);
  let location = locate(site.subject, wanted);
  // An agent takes paths from the skill's own folder, whichever of its files it is reading.
  if (skill && !('path' in location)) location = locate(site.subject, pathFrom(skill.folder, written));
  if (!('path' in location)) {
    const shipped = site.pages.inOtherCase(wanted);
    if (shipped !== undefined)
      return finding('link-target-case', 'error', { target, shipped }, { path, line });
    if (isLeftToRepository(site.subject, path, wanted)) return undefined;
    return finding('link-target-missing', 'error', { target }, { path, line });
  }
  const page = location.kind === 'file' ? site.pages.at(location.path) : site.pages.readmeOf(location.path);
  const name = unescape(anchor)
    .toLowerCase()
    .replace(/^user-content-/, '');
  if (page && !page.anchors.has(name) && !/^l\d+(?:-l\d+)?$/.test(name)) {
    return finding('link-anchor-missing', 'error', { target }, { path, line });
  }
  const leavesSkill = skill && skill.plugin === undefined && !skillAround(site, location.path);
  return leavesSkill ? finding('link-leaves-skill', 'warning', { target }, { path, line }) : undefined;
}

/** npm's site resolves a README's links in the package's repository. Only a working folder can show that one is dead there. */
function isLeftToRepository(subject: Subject, path: string, wanted: string): boolean {
  if (!subject.isNpmPackage || !/^readme\.[^/]+$/i.test(path) || !readManifest(subject)?.repository)
    return false;
  const { projectDir } = subject;
  return projectDir === undefined || existsSync(join(projectDir, wanted));
}

function pathFrom(folder: string, written: string): string {
  return posix.join('.', written.startsWith('/') ? '' : folder, unescape(written));
}

function skillAround(site: Site, path: string): Skill | undefined {
  if (path === '' || path === '.') return site.skills.get('');
  return site.skills.get(path) ?? skillAround(site, posix.dirname(path));
}

function boundaryOf(outside: readonly string[], unread: readonly string[]): string[] {
  // Only the sites are named: the rest of an address may hold a token.
  const sites = [
    ...new Set(outside.flatMap((target) => (URL.canParse(target) && new URL(target).hostname) || [])),
  ];
  const where = sites.length > 0 ? `, to ${listSome(sites, 5)}` : '';
  return [
    ...(outside.length > 0 ? [`${count(outside.length, 'outside link')}${where}.`] : []),
    ...(unread.length > 0 ? [`The links in Markdown files too large to parse: ${listSome(unread)}.`] : []),
  ];
}

const MARK = /[\n|*_[<>`&\\]|(?:[-+]|\d[.)]) /g;

/** A subject's Markdown files, each parsed once. */
class Pages {
  readonly #tree: FileTree;
  readonly #parsed = new Map<string, Page | undefined>();
  #byLowerCase: Map<string, string> | undefined;

  constructor(tree: FileTree) {
    this.#tree = tree;
  }

  /** Undefined when the file is no Markdown, or too large to read. */
  at(path: string): Page | undefined {
    if (!this.#parsed.has(path)) {
      const bytes = MARKDOWN_FILE.test(path) ? readShipped(this.#tree, path) : undefined;
      const text = bytes && decodeText(bytes);
      this.#parsed.set(path, text === undefined || isTooBusy(text) ? undefined : parsePage(text));
    }
    return this.#parsed.get(path);
  }

  /** The page that is shown for a folder. */
  readmeOf(folder: string): Page | undefined {
    const name = namesIn(this.#tree, folder).find((candidate) => /^readme\.md$/i.test(candidate));
    return name === undefined ? undefined : this.at(below(folder, name));
  }

  /** The file that a path would name on a disk that ignores letter case. */
  inOtherCase(path: string): string | undefined {
    this.#byLowerCase ??= new Map([...this.#tree.files.keys()].map((file) => [file.toLowerCase(), file]));
    const shipped = this.#byLowerCase.get(path.toLowerCase());
    return shipped === path ? undefined : shipped;
  }
}

/** The parser takes memory for each node, and a small file can hold very many. */
function isTooBusy(text: string): boolean {
  return text.length > LIMITS.markdownMarks && (text.match(MARK)?.length ?? 0) > LIMITS.markdownMarks;
}
