// Every runner words a failed import in its own way, so the tests are read, and the output only confirms.
import { posix } from 'node:path';
import type { Finding, FixtureFile } from '../../../../core/generated/types.js';
import type { Observation } from '../../../../core/observation.js';
import type { Subject } from '../../../../core/subject.js';
import { lineAt } from '../../../../core/text.js';
import { findingMaker, onePer } from '../../../../core/wording.js';
import { nodeConditions, resolveSubpath, subpathsOf } from '../../read/exports.js';
import { findFile, packageOf, tidyPath } from '../../read/files.js';
import { readManifest } from '../../read/manifest.js';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const EXTENSIONS = ['.js', '.json', '.node', '.cjs', '.mjs', '.jsx', '.ts', '.cts', '.mts', '.tsx'];
const IMPORT = /\b(?:from|import|require\w*|\w*[mM]ock\w*)\s*\(?\s*["'`]([^"'`\n]{1,300})["'`]/g;
const NOT_FOUND = /.*(?:cannot find (?:module|package)|failed to (?:load url|resolve import)).*(?:\n.*)?/gi;

const finding = findingMaker({
  'suite-import-unshipped': ({ test, file }: { test: string; file: string }) => ({
    message: `${test} imports ${file}, which did not ship.`,
    fix: 'If users need it, add it to `files` in package.json. If it only helps the tests, add it to `suite`. If it is a source file, import what is built from it, or leave this test out.',
  }),
});

/** The files that the tests failed to import, because neither the release nor the suite has them. */
export function unshippedImports(
  subject: Subject,
  tests: readonly FixtureFile[],
  { exit, stdout, stderr }: Observation,
): Finding[] {
  const complaints = exit === 0 ? undefined : `${stdout?.text}\n${stderr?.text}`.match(NOT_FOUND)?.join('\n');
  if (complaints === undefined) return [];
  const blank = { id: '', size: 0, executable: false };
  const files = new Map([...tests.map(({ path }) => [path, blank] as const), ...subject.files]);
  const exists = (file: string): boolean =>
    [file, file.replace(SCRIPT, '')].some((path) => findFile({ ...subject, files }, path, EXTENSIONS));

  const findings = tests.flatMap(({ path, base64 = '' }) => {
    const text = SCRIPT.test(path) ? Buffer.from(base64, 'base64').toString() : '';
    return [...text.matchAll(IMPORT)].flatMap(({ 1: specifier = '', index }) => {
      const file = fileMeant(subject, path, specifier);
      if (file === undefined || exists(file)) return [];
      if (![specifier, file].some((name) => complaints.includes(name))) return [];
      const facts = { test: path, file: file === '.' ? 'the main file of the package' : file };
      return finding('suite-import-unshipped', 'error', facts, { path, line: lineAt(text, index) });
    });
  });
  return onePer(findings, ({ message }) => message);
}

/** The path in the project that an import leads to. Undefined for another package. */
function fileMeant(subject: Subject, test: string, specifier: string): string | undefined {
  if (/^\.\.?(?:\/|$)/.test(specifier)) return tidyPath(posix.dirname(test), specifier);
  if (packageOf(specifier) !== subject.release.name) return undefined;
  const subpath = `.${specifier.slice(subject.release.name.length)}`;
  const subpaths = subpathsOf(readManifest(subject) ?? {});
  if (subpaths === undefined) return tidyPath(subpath);
  const target = resolveSubpath(subpaths, subpath, nodeConditions('import', 'current'));
  return typeof target === 'string' ? tidyPath(target) : undefined;
}
