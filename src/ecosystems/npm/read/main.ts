import { textOf } from '../../../core/json.js';
import { readShipped } from '../../../subject/locate.js';
import { entriesOf } from './entries.js';
import { subpathsOf } from './exports.js';
import { isScript, ships, tidyPath } from './files.js';
import type { FileTree } from '../../../core/subject.js';
import { binsOf, DECLARATION_FILE, type Manifest } from './manifest.js';

const SOURCE_FILE = /\.([cm]?[jt]sx?|coffee)$/;
const BOILERPLATE =
  /^(package\.json|(readme|licen[cs]e|changelog|history|notice)[^/]*(?<!\.[cm]?js|\.json)|\.(git|npm)ignore)$/i;

/** The files that npm ships whatever the build did, and others that no program loads. */
export function isBoilerplate(path: string): boolean {
  return BOILERPLATE.test(path);
}

/** Why it does no harm that the file of `main` did not ship. Undefined when it does harm. */
export function whyMainIsUnused(manifest: Manifest, tree: FileTree): string | undefined {
  if (subpathsOf(manifest) !== undefined) return 'Node reads "exports" instead';
  if (ships(tree, 'index.js')) return 'Node falls back to index.js';
  // `npm init` writes this value, and packages that offer nothing to import rarely remove it.
  if (tidyPath(textOf(manifest.main) ?? '') !== 'index.js' || declaresValues(manifest, tree))
    return undefined;
  if (binsOf(manifest, tree).size > 0) return 'the package is used through its commands';
  const content = [...tree.files.keys()].filter((path) => !isBoilerplate(path));
  const hasCode = content.some((path) => SOURCE_FILE.test(path) && !DECLARATION_FILE.test(path));
  return content.length > 0 && !hasCode ? 'the package holds no code' : undefined;
}

/** Whether all that a package offers to load is its commands, so that nobody imports it. */
export function isCommandOnly(manifest: Manifest, tree: FileTree): boolean {
  const commands = [...binsOf(manifest, tree).values()];
  const scripts = entriesOf(manifest, tree).filter(({ path }) => isScript(path));
  return scripts.length > 0 && scripts.every(({ path }) => commands.includes(path));
}

/** Whether the declarations tell of something to import at run time, not of types alone. */
function declaresValues(manifest: Manifest, tree: FileTree): boolean {
  const path = textOf(manifest.types ?? manifest.typings) ?? 'index.d.ts';
  const text = readShipped(tree, path)?.toString() ?? '';
  return /^export (=|default |(declare )?(function|const|class|enum) )/m.test(text);
}
