// The subpaths that lead to no file any more, and whether each was public.
import { posix } from 'node:path';
import type { Break } from '../../../core/changes.js';
import { textsIn } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { readShipped } from '../../../subject/locate.js';
import { findFile, isDeclaredEsm, tidyPath } from './files.js';
import { binsOf } from './manifest.js';
import { CODE_FILE, spellingsOf, type Subpath, type Subpaths } from './subpaths.js';

export interface LostSubpath extends Break {
  subpath: string;
}

const STYLE_SHEET = /\.(?:css|scss|sass|less|styl)$/;
/** A bundler's hash has a digit or several capitals, which a word in a file's name seldom has. */
const CHUNK =
  /(?:^|\/)chunks?[/.-]|[.-](?:(?=\w*\d)\w{8,20}|(?=(?:[\w-]*[A-Z]){2})[\w-]{8})\.\w+$|[\da-f]{12}/;
const BUILD_FOLDER = /^\.\/(?:dist|lib|build|out|esm?|cjs|umd|src|source|bin)\//;
/** A folder whose files the code picks as it runs: `join(__dirname, 'locales')`, or `./locales/${name}`. */
const READ_FOLDER =
  /dirname, *(?:['"]\.\.['"], *)*['"][./]*([\w-]+)\/?['"]|\/([\w-]{1,100})\/(?:\$\{|['"] *[+,])/g;
const ENTRY_FIELDS = ['main', 'module', 'browser', 'jsnext:main', 'es2015', 'unpkg', 'jsdelivr', 'umd:main'];

/** `offered` are the previous release's subpaths. */
export function lostSubpaths(
  offered: readonly Subpath[],
  previous: Subpaths,
  current: Subpaths,
): LostSubpath[] {
  const doubtOf = doubtsAbout(previous);
  const isLost = (spelling: string): boolean => current.filesOf(spelling).length === 0;
  return offered.flatMap((each): LostSubpath[] => {
    const { path } = each;
    const spellings = spellingsOf(each).filter(
      (text) => text !== '.' && previous.filesOf(text).includes(path),
    );
    // Only the likeliest spelling counts. For an ES module that is the whole name of the file.
    const likeliest = isDeclaredEsm(previous.subject, path) ? spellings.at(-1) : spellings[0];
    if (each.subpath === './index.js' || likeliest === undefined || !isLost(likeliest)) return [];
    const specifier = previous.subject.release.name + likeliest.slice(1);
    const isHidden = spellings.every((spelling) => current.hides(spelling));
    const other = spellings.find((spelling) => !isLost(spelling));
    const fate = isHidden
      ? 'is not in the `exports` map'
      : other
        ? `has to be written as ${other} now`
        : 'is gone';
    const isCode = CODE_FILE.test(path);
    return [
      {
        subpath: likeliest,
        kind: isCode ? 'entry' : 'file',
        what: `${specifier} ${fate}`,
        usage: isCode ? `require.resolve('${specifier}')` : `import '${specifier}'`,
        doubt: doubtOf(each, isHidden),
        path,
      },
    ];
  });
}

export function internalMark(subpath: string): string | undefined {
  const isMarked = /\/_[^/]|[/._-](?:internals?|private|unstable|experimental)(?:$|[/._-])/i.test(subpath);
  return isMarked ? 'its path marks it as internal or unstable' : undefined;
}

/** Why users had no reason to count on a subpath, if they had none. */
function doubtsAbout(paths: Subpaths): (lost: Subpath, isHidden: boolean) => string | undefined {
  const { subject, manifest } = paths;
  const namedBy = (fields: readonly string[]): (string | undefined)[] =>
    fields.flatMap((field) => textsIn(manifest[field])).map((path) => findFile(subject, tidyPath(path)));
  const entries = new Set([...paths.filesOf('.'), ...namedBy(ENTRY_FIELDS)]);
  const styles = new Set(namedBy(['style', 'sass', 'less']));
  const isBuilt = ![...entries].some((path) => /^(?:src|source)\//.test(path ?? ''));
  const commands = [...binsOf(manifest, subject).values()];
  const isCommandOnly = commands.length > 0 && paths.filesOf('.').every((path) => commands.includes(path));
  let mentioned: Set<string> | undefined;

  return ({ subpath, path, isNamed }, isHidden) => {
    if (internalMark(subpath)) return internalMark(subpath);
    if (subpath === './package.json') return 'only tools read it';
    if (isNamed || styles.has(path)) return undefined;
    if (CHUNK.test(path)) return "it is a bundler's chunk";
    if (entries.has(path) && CODE_FILE.test(path)) return 'users reach that file by the name of the package';
    if (isBuilt && /^(?:src|source)\//.test(path)) return 'it is a source file, and users load the build';
    if (isCommandOnly) return 'the package is used through its commands';
    // A new map shuts out whoever imported a file by its path. Without one, files come and go in every release.
    if (isHidden) return undefined;
    const isTopLevel = !/\/.+\/(?!index\.)/.test(subpath) && !BUILD_FOLDER.test(subpath);
    mentioned ??= mentionedNames(subject);
    const { base, name, dir } = posix.parse(path);
    const folders = dir.split('/').map((folder) => `${folder}/`);
    const isUsedInside = [base, name === 'index' ? posix.basename(dir) : name, ...folders].some((each) =>
      mentioned?.has(each),
    );
    // A file that the package itself never refers to was shipped for its users.
    const isForUsers = isTopLevel || !CODE_FILE.test(path);
    return isForUsers && !isUsedInside ? undefined : 'it is an internal file, which the README does not name';
  };
}

/** The last part of every path that the release's code, styles and README refer to. A folder ends in a slash. */
function mentionedNames(subject: Subject): Set<string> {
  const names = new Set<string>();
  for (const path of subject.files.keys()) {
    if (!CODE_FILE.test(path) && !STYLE_SHEET.test(path) && !/\.(?:md|html)$/i.test(path)) continue;
    const text = readShipped(subject, path)?.toString() ?? '';
    // A README names a style sheet so that users import it, and an image so that it shows.
    const reference = /\.md$/i.test(path)
      ? /([\w.-]{1,100}\.(?:png|gif|jpe?g|svg|webp))/g
      : /(?:\.\/|['"(])(?:[\w.-]{1,100}\/){0,9}([\w.-]{1,100})(?=['"`)?#])/g;
    for (const [whole, name = ''] of text.matchAll(reference)) if (/[./]/.test(whole)) names.add(name);
    for (const [, ...folder] of CODE_FILE.test(path) ? text.matchAll(READ_FOLDER) : [])
      names.add(`${folder.join('')}/`);
  }
  return names;
}
