import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { walkFiles } from '../../src/core/walk.js';
import { describePath } from '../../src/subject/disk-file.js';
import { tempFolder } from './world.js';

class Link {
  constructor(target) {
    this.target = target;
  }
}

/** In place of a file's content: a symbolic link. */
export const linkTo = (target) => new Link(target);

/** An unpacked subject that holds these files, with no packing. A file whose content is undefined is left out. */
export function treeOf(t, files, overrides = {}) {
  const entries = Object.entries(files).filter(([, content]) => content !== undefined);
  const dir = tempFolder(t, Object.fromEntries(entries.filter(([, content]) => !(content instanceof Link))));
  for (const [path, { target }] of entries.filter(([, content]) => content instanceof Link)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    symlinkSync(target, join(dir, path));
  }
  const { name = 'tree', version = null, private: isPrivate } = files['package.json'] ?? {};
  return {
    release: { name, version },
    isNpmPackage: files['package.json'] !== undefined && !isPrivate,
    dir,
    files: new Map([...walkFiles(dir)].map((path) => [path, describePath(dir, path)])),
    leftOut: [],
    tags: [],
    ...overrides,
  };
}

export function skillText(name, more = '', body = 'Do it.') {
  return `---\nname: ${name}\ndescription: Use when asked.\n${more}---\n${body}\n`;
}

/**
 * Checks rows of `[title, files, findings, {settings, ...subject}]`, where a finding is its code, followed by `?`
 * when it is a warning. Resolves to the codes that were seen.
 */
export async function checkRows(t, inspector, rows) {
  const seen = [];
  for (const [title, files, want, { settings = {}, ...subject } = {}] of rows) {
    const { findings } = await inspector(treeOf(t, files, subject), settings);
    const got = findings.map(({ code, severity }) => (severity === 'error' ? code : `${code}?`));
    t.strictSame(got, want, title);
    seen.push(...findings.map(({ code }) => code));
  }
  return seen;
}

/** Each code of a wording table has an entry on its page of docs/findings/, and was produced by a fixture. */
export function checkCoverage(t, wording, page, seen) {
  const docs = readFileSync(join(PRODUCT_ROOT, 'docs/findings', page), 'utf8');
  const codes = Object.keys(wording);
  const undocumented = codes.filter((code) => !new RegExp(`^(?:- |.*\\| )\`${code}\``, 'm').test(docs));
  t.strictSame(undocumented, [], 'every code is documented');
  const untried = codes.filter((code) => !seen.includes(code));
  t.strictSame(untried, [], 'every code has a fixture');
}
