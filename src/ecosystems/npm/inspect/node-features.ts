import type { AnyNode, ImportDeclaration } from 'acorn';
import { full } from 'acorn-walk';
import semver from 'semver';
import type { Finding } from '../../../core/generated/types.js';
import { errorIf } from '../../../core/wording.js';
import { nodeRange } from '../read/audience.js';
import type { Package } from './package.js';
import type { Visit } from './reach.js';
import { isImportMeta } from './references.js';
import type { Script } from './script.js';
import { finding } from './wording.js';

/** The versions of Node that have each feature. On any other, a file that uses it does not load. */
const NEEDS: Readonly<Record<string, string>> = {
  'class fields': '>=12',
  '?.': '>=14',
  '??': '>=14',
  '??=': '>=15',
  '||=': '>=15',
  '&&=': '>=15',
  'a static block': '>=16.11',
  'import attributes': '^18.20 || >=20.10',
  'the v flag': '>=20',
  'import.meta.dirname': '^20.11 || >=21.2',
  'import.meta.filename': '^20.11 || >=21.2',
  'using declarations': '>=24',
  'fs/promises': '>=14',
  'stream/promises': '>=15',
  'timers/promises': '>=15',
  'readline/promises': '>=17',
  'node:sqlite': '>=22.13',
  'parseArgs from util': '^16.17 || >=18.3',
  'parseEnv from util': '^20.12 || >=21.7',
  'styleText from util': '^20.12 || >=21.7',
  'glob from fs': '>=22',
  'globSync from fs': '>=22',
  'glob from fs/promises': '>=22',
  'registerHooks from module': '^22.15 || >=23.5',
};

/** Many healthy packages never raise `engines`, so only a miss on one of these whole lines is an error. */
const LINES_IN_USE = ['18.x', '20.x', '22.x'];
const LOOSE = { loose: true };

/** What a script needs of Node, against the versions that the package allows. */
export function checkNodeFeatures({ manifest }: Package, visit: Visit, script: Script): Finding[] {
  const { path: from, reach, resolver } = visit;
  if (resolver !== 'node' || reach === 'maybe') return [];
  const range = nodeRange(manifest);
  const placeAt = (offset: number): { path: string; line: number } => ({
    path: from,
    line: script.lineAt(offset),
  });
  if (script.assertionAt !== undefined) {
    const isAllowed = semver.intersects(range ?? '*', '>=22', LOOSE);
    return isAllowed
      ? [finding('import-assertion', errorIf(reach !== 'later'), { from }, placeAt(script.assertionAt))]
      : [];
  }
  const oldest = range === undefined ? null : semver.minVersion(range, LOOSE);
  if (range === undefined || oldest === null || oldest.version === '0.0.0') return [];

  return [...featuresIn(script)].flatMap(([feature, offset]) => {
    const needs = NEEDS[feature] ?? '*';
    if (semver.satisfies(oldest, needs)) return [];
    const isMissed = LINES_IN_USE.some(
      (line) => semver.intersects(range, line, LOOSE) && !semver.intersects(needs, line),
    );
    const facts = { from, feature, needs, range };
    return [finding('engines-too-wide', errorIf(isMissed && reach === 'root'), facts, placeAt(offset))];
  });
}

/** Each feature that the script uses, with the offset of one use. */
function featuresIn({ program }: Script): Map<string, number> {
  const found = new Map<string, number>();
  const note = (features: readonly string[], { start }: AnyNode): void => {
    for (const feature of features)
      if (Object.hasOwn(NEEDS, feature) && !found.has(feature)) found.set(feature, start);
  };
  full(program, (node) => note(syntaxOf(node as AnyNode), node as AnyNode));
  for (const statement of program.body) {
    if (statement.type === 'ImportDeclaration') note(importedBy(statement), statement);
    if (statement.type === 'VariableDeclaration') {
      for (const { init } of statement.declarations) if (init) note(pathsJoinedBy(init), init);
    }
  }
  return found;
}

function syntaxOf(node: AnyNode): string[] {
  switch (node.type) {
    case 'PropertyDefinition':
      return ['class fields'];
    case 'StaticBlock':
      return ['a static block'];
    case 'ChainExpression':
      return ['?.'];
    case 'LogicalExpression':
    case 'AssignmentExpression':
      return [node.operator];
    case 'VariableDeclaration':
      return node.kind.endsWith('using') ? ['using declarations'] : [];
    case 'Literal':
      return node.regex?.flags.includes('v') ? ['the v flag'] : [];
    case 'ImportDeclaration':
    case 'ExportAllDeclaration':
    case 'ExportNamedDeclaration':
      return node.attributes.length > 0 ? ['import attributes'] : [];
    default:
      return [];
  }
}

function importedBy({ source, specifiers }: ImportDeclaration): string[] {
  const specifier = String(source.value);
  const module = specifier.replace(/^node:/, '');
  const names = specifiers.flatMap((each) =>
    each.type === 'ImportSpecifier' && each.imported.type === 'Identifier' ? each.imported.name : [],
  );
  return [specifier, module, ...names.map((name) => `${name} from ${module}`)];
}

/** On an older Node these two are undefined, which fails only once a call is given them as a path. */
function pathsJoinedBy(node: AnyNode): string[] {
  if (node.type !== 'CallExpression') return [];
  return node.arguments.flatMap((argument) => [
    ...['dirname', 'filename']
      .filter((name) => isImportMeta(argument, name))
      .map((name) => `import.meta.${name}`),
    ...pathsJoinedBy(argument),
  ]);
}
