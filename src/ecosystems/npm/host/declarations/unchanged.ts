import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { textsOf } from '../../../../core/json.js';
import { packageOf, ships } from '../../read/files.js';
import type { Installed } from '../probe/inside.js';

const TYPESCRIPT_FILE = /\.[cm]?tsx?$/;
const DECLARATION_FILE = /\.d\.[cm]?ts$/;
const DOC_COMMENT = /^[ \t]*\/\*[^]*?\*\/\s*/gm;
const FIELDS = ['types', 'typings', 'typesVersions', 'exports', 'imports', 'main', 'type'];
const IMPORTED = /(?:\bfrom|\bimport|\brequire) ?\(?['"]([^.'"][^'"]*)/g;

/** Whether the compiler would read the same in both releases, which is cheap to tell. */
export function declarationsAreSame(previous: Installed, current: Installed): boolean {
  const [before, after] = [declarationsOf(previous), declarationsOf(current)];
  if (before.size !== after.size || [...before].some(([path, text]) => after.get(path) !== text))
    return false;
  const sameField = (field: string): boolean =>
    JSON.stringify(previous.manifest[field]) === JSON.stringify(current.manifest[field]);
  const imported = [...before.values()].flatMap((text) =>
    [...text.matchAll(IMPORTED)].map(([, each = '']) => packageOf(each)),
  );
  const [was, is] = [textsOf(previous.manifest.dependencies), textsOf(current.manifest.dependencies)];
  return FIELDS.every(sameField) && imported.every((name) => was.get(name) === is.get(name));
}

function declarationsOf({ subject, manifest }: Installed): Map<string, string> {
  // A few packages offer their TypeScript source in place of declarations.
  const offersSource = /(?<!\.d)\.[cm]?tsx?"/.test(
    JSON.stringify([manifest.types, manifest.typings, manifest.exports]),
  );
  const paths = [...subject.files.keys()].filter(
    (path) => (offersSource ? TYPESCRIPT_FILE : DECLARATION_FILE).test(path) && ships(subject, path),
  );
  return new Map(
    paths.map((path) => [path, readFileSync(join(subject.dir, path), 'latin1').replaceAll(DOC_COMMENT, '')]),
  );
}
