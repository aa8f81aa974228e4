import type { Finding } from '../../../../core/generated/types.js';
import { textOf, textsIn } from '../../../../core/json.js';
import { errorIf } from '../../../../core/wording.js';
import { readShipped } from '../../../../subject/locate.js';
import { hasDependencies, platformOf } from '../../read/audience.js';
import { chooseTarget, nodeConditions, subpathsOf, targetsIn, WAYS } from '../../read/exports.js';
import { findFile, isDeclaredEsm, isScript, tidyPath } from '../../read/files.js';
import { isBoilerplate } from '../../read/main.js';
import { binsOf } from '../../read/manifest.js';
import type { Package } from '../package.js';
import { finding } from '../wording.js';

const FOR_OTHER_RUNTIME = /browser|worker|deno|bun|electron|native|server|edge|style|sass/;
const SETS_EXPORTS = /\bmodule\.exports\s*=|(?<![\w.])exports\.\w+\s*=|defineProperty\(exports\b/;
const ES_EXPORT = /(?<![\w.$])export\s*(\{|\*|(default|const|let|var|async|function|class)\b)/;

/** Catches a build that never ran, in a package whose manifest names no file that could be missed. */
export function checkContent({ manifest, tree, placeOf }: Package): Finding[] {
  if (![...tree.files.keys()].every(isBoilerplate)) return [];
  const expectsFiles = textsIn(manifest.files).some((pattern) => !isBoilerplate(tidyPath(pattern)));
  // A package may be no more than a list of others, or a setting that some tool reads from its manifest.
  if (!expectsFiles && hasDependencies(manifest)) return [];
  return [finding('package-empty', errorIf(expectsFiles), {}, placeOf('files'))];
}

/** `exports` hides `main`, so a map that forgets the root, or one way to it, takes that away from users. */
export function checkRoot({ manifest, tree, placeOf }: Package): Finding[] {
  const subpaths = subpathsOf(manifest);
  if (subpaths === undefined || platformOf(manifest) !== undefined) return [];
  if ([...subpaths.keys()].some((key) => !key.startsWith('.'))) return [];
  const targets = targetsIn(subpaths.get('.') ?? {});
  if (
    subpaths.get('.') === null ||
    targets.some(({ conditions }) => FOR_OTHER_RUNTIME.test(conditions.join()))
  )
    return [];

  const named = textOf(manifest.main);
  const main = named ? findFile(tree, tidyPath(named)) : undefined;
  const ways = WAYS.filter((way) => chooseTarget(targets, nodeConditions(way)) === undefined);
  const facts = { ways, name: String(manifest.name) };
  const report = (isError: boolean): Finding[] => [
    finding('exports-root-missing', errorIf(isError), facts, placeOf('exports')),
  ];
  if (ways.join() === 'import') return report(true);
  if (ways.length === 0 || main === undefined || !isScript(main)) return [];
  if (ways.includes('import'))
    return report(binsOf(manifest, tree).size === 0 && tree.files.get(main)?.size !== 0);
  if (isDeclaredEsm(tree, main)) return [];
  if (!targets.some(({ value }) => tidyPath(String(value)) === main)) return report(false);
  // Nobody means to offer a CommonJS build to `import` alone.
  const source = readShipped(tree, main)?.toString() ?? '';
  return SETS_EXPORTS.test(source) && !ES_EXPORT.test(source) ? report(true) : [];
}
