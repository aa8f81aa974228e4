import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import { lineAt } from '../../../core/text.js';
import { errorIf } from '../../../core/wording.js';
import { readShipped } from '../../../subject/locate.js';
import { declares } from '../read/audience.js';
import { filePartOf, findFile, packageOf, tidyPath } from '../read/files.js';
import type { Package } from './package.js';
import { finding } from './wording.js';

const STRING = String.raw`"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`;
const URL_TOKEN = String.raw`url\(\s*(?:${STRING}|(?:\\.|[^\s"'()\\])*)\s*\)`;
/** Comments, strings and the rules that load nothing are matched too, so that what they hold is passed over. */
const TOKEN = new RegExp(
  [
    String.raw`@import\s*(?<imported>${STRING}|${URL_TOKEN})`,
    String.raw`(?<![\w-])(?<used>${URL_TOKEN})`,
    String.raw`\/\*[^]*?(?:\*\/|$)|@(?:namespace|supports|(?:-moz-)?document)[^;{]*`,
    STRING,
  ].join('|'),
  'gi',
);
/** An address, a path on the consumer's site, an alias or a variable of their build, or a file for old IE. */
const NOT_OF_THE_PACKAGE = /^$|^([a-z][\w+.-]*:|[/#?~%]|@\/)|[${}<]|(^|\/)node_modules\/|\.htc$/i;

/**
 * Follows `@import` and `url()` from each style sheet. `sheets` says for each whether users are meant to load it;
 * only then is a missing file an error.
 */
export function checkStyles(pkg: Package, sheets: readonly (readonly [string, boolean])[]): Finding[] {
  const findings: Finding[] = [];
  const seen = new Set<string>();
  for (const isOffered of [true, false]) {
    const queue = sheets.filter((sheet) => sheet[1] === isOffered).map(([path]) => path);
    for (const from of queue) {
      if (seen.has(from)) continue;
      seen.add(from);
      const source = readShipped(pkg.tree, from)?.toString() ?? '';
      for (const { groups = {}, index } of source.matchAll(TOKEN)) {
        const specifier = addressIn(groups.imported ?? groups.used ?? '');
        if (NOT_OF_THE_PACKAGE.test(specifier)) continue;
        const isImport = groups.imported !== undefined;
        const target = tidyPath(posix.dirname(from), filePartOf(specifier));
        const found = findFile(pkg.tree, target, isImport ? ['.css'] : []);
        if (found?.endsWith('.css') && isImport) queue.push(found);
        if (found !== undefined || namesPackage(pkg, specifier, isImport)) continue;
        const severity = errorIf(isOffered && !pkg.buildsOnInstall && !target.startsWith('..'));
        const place = { path: from, line: lineAt(source, index) };
        findings.push(finding('style-missing', severity, { from, target, isImport }, place));
      }
    }
  }
  return findings;
}

function addressIn(token: string): string {
  const bare = token.replace(/^url\(\s*|\s*\)$/gi, '').replace(/^(["'])(.*)\1$/s, '$2');
  return bare.replaceAll(/\\(\W)/g, '$1').trim();
}

/** In CSS a bare path is relative, but bundlers go on to look for a package of that name. */
function namesPackage({ manifest }: Package, specifier: string, isImport: boolean): boolean {
  const name = packageOf(specifier);
  if (specifier.startsWith('.')) return false;
  return declares(manifest, name) || name === manifest.name || (isImport && posix.extname(specifier) === '');
}
