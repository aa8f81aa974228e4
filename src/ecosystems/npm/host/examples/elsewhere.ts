// A name that Node does not find may still be there for the reader who uses TypeScript, a bundler or a browser.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { escapeRegExp } from '../../../../core/text.js';
import { platformOf, speaksOfBrowsers } from '../../read/audience.js';
import { entriesOf } from '../../read/entries.js';
import { fillStar, matchKey, subpathsOf, targetsIn } from '../../read/exports.js';
import { findFile, ships, tidyPath } from '../../read/files.js';
import { DECLARATION_FILE } from '../../read/manifest.js';
import { readmeWithExamples } from '../../read/readme.js';
import { wrongNode } from '../probe/engines.js';
import type { Installed } from '../probe/inside.js';
import type { Misuse } from './misuse.js';
import type { Run } from './run.js';

const SCRIPT_FILE = /\.[cm]?js$/;
const BUNDLERS_EXTENSIONS = ['.js', '.mjs', '.jsx', '.ts', '.tsx', '.json', '.vue', '.d.ts'];

export function isTypeName(installed: Installed, name: string): boolean {
  const declarations = [...installed.subject.files.keys()].filter((path) => DECLARATION_FILE.test(path));
  return someHolds(
    installed,
    declarations,
    `\\b(interface|type|namespace|const enum) ${escapeRegExp(name)}\\b`,
  );
}

/** Whether a build for something other than Node may export a name. */
export function isInOtherBuild(installed: Installed, subpath: string, name: string): boolean {
  const { manifest, subject } = installed;
  const exported = targetsIn(subpathsOf(manifest)?.get(subpath)).map(({ value }) => value);
  const named = subpath === '.' ? [manifest.module, manifest.browser, manifest['react-native']] : [];
  const forNode = new Set(entriesOf(manifest, subject).map(({ path }) => path));
  const builds = [
    ...exported,
    ...named.flatMap((each): unknown[] => (each && typeof each === 'object' ? Object.values(each) : [each])),
  ]
    .flatMap((each) => (typeof each === 'string' ? (findFile(subject, tidyPath(each)) ?? []) : []))
    .filter((path) => !forNode.has(path) && SCRIPT_FILE.test(path));
  return someHolds(installed, builds, `\\b${escapeRegExp(name)}\\b|export ?\\*`);
}

/** Why a misuse may be none where the README's reader runs the example. */
export function whereItMayWork(installed: Installed, run: Run, { name }: Misuse): string | undefined {
  const { manifest, subject } = installed;
  const scripts = [...subject.files.keys()].filter((path) => SCRIPT_FILE.test(path));
  const holds = (pattern: string): boolean => someHolds(installed, scripts, pattern);
  if (wrongNode(installed)) return 'needs another version of Node';
  if (name !== undefined && run.example.followsPlugin) return 'may need a plugin from an earlier block';
  const isImport = run.example.imports.some(({ local }) => local === name);
  if (run.differsInBundlers && (name === undefined || isImport || holds(`\\b${escapeRegExp(name)}\\b`)))
    return 'needs a bundler';
  // A package for browsers may define a member only once it finds a document.
  const isForBrowsers = speaksOfBrowsers(manifest) || platformOf(manifest) !== undefined;
  const mayDefineIt = name !== undefined && isForBrowsers && holds(`\\.${escapeRegExp(name)} ?=[^=]`);
  return mayDefineIt && holds('typeof (window|document|self)') ? 'needs a browser' : undefined;
}

/** Whether anything but Node could resolve a subpath: a style sheet, a folder, a file for another condition. */
export function resolvesInBundlers({ manifest, subject }: Installed, subpath: string): boolean {
  const subpaths = subpathsOf(manifest);
  const path = subpath.replace(/\?.*/, '');
  if (subpaths === undefined) return findFile(subject, tidyPath(path), BUNDLERS_EXTENSIONS) !== undefined;
  const [key, star = ''] = matchKey(subpaths, path) ?? [];
  return targetsIn(subpaths.get(key ?? '')).some(
    ({ value }) =>
      typeof value === 'string' && findFile(subject, tidyPath(fillStar(value, star)), BUNDLERS_EXTENSIONS),
  );
}

/** Whether the README has its reader map a specifier to another, in a bundler's config or an import map. */
export function isAlias({ subject }: Installed, specifier: string): boolean {
  const { text = '' } = readmeWithExamples(subject, subject.release.name) ?? {};
  return new RegExp(`['"]${escapeRegExp(specifier)}\\$?['"] ?:`).test(text);
}

function someHolds({ subject }: Installed, paths: readonly string[], pattern: string): boolean {
  const expression = new RegExp(pattern);
  return paths.some(
    (path) => ships(subject, path) && expression.test(readFileSync(join(subject.dir, path), 'utf8')),
  );
}
