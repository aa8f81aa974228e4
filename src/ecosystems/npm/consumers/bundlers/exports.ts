// A build for bundlers can fall behind the one for Node, and lack a name that users are told they can import.
import type { Finding } from '../../../../core/generated/types.js';
import { textOf } from '../../../../core/json.js';
import { listSome } from '../../../../core/text.js';
import { errorIf } from '../../../../core/wording.js';
import { readShipped } from '../../../../subject/locate.js';
import type { Shape } from '../../host/inside/shape.cjs';
import { nodeSide } from '../../host/compare/load-shapes.js';
import { type Installed, specifierOf } from '../../host/probe/inside.js';
import { type BrowserEntry, hasBundlerBuild } from '../../read/browser.js';
import { type Entry, entriesOf } from '../../read/entries.js';
import { matchKey, subpathsOf, targetsIn } from '../../read/exports.js';
import { isDeclaredEsm, tidyPath } from '../../read/files.js';
import { declarationBeside } from '../../read/manifest.js';
import { finding } from './wording.js';

/** Holds what each entry's bundle exports against what Node imports from it, where they are other files. */
export async function missingExports(
  installed: Installed,
  bundles: readonly { entry: BrowserEntry; shape: Shape }[],
): Promise<Finding[]> {
  const { manifest, subject } = installed;
  const forNode = entriesOf(manifest, subject).filter(({ way }) => way === 'import');
  const pairs = bundles.flatMap((bundle) => {
    const onNode = forNode.find(({ subpath }) => subpath === bundle.entry.subpath);
    const mayDiffer = onNode && (onNode.path !== bundle.entry.path || typeof manifest.browser === 'object');
    const isForBundlers = bundle.entry.audience !== 'other' || hasBundlerBuild(manifest);
    return mayDiffer && isForBundlers ? [{ ...bundle, onNode }] : [];
  });
  const specifiers = pairs.map(({ entry }) => specifierOf(installed, entry.subpath));
  const loaded = await nodeSide(installed).load(
    specifiers.map((specifier) => ({ way: 'import', specifier })),
  );

  return pairs.flatMap(({ entry, shape, onNode }, index) => {
    const given = new Set([...namesOf(shape), ...namesOf(new Map(shape.members).get('default'))]);
    const isEsm = isDeclaredEsm(subject, onNode.path);
    const missing = (loaded[index]?.shape?.members ?? [])
      .map(([name]) => name)
      // Node gives every CommonJS file a default.
      .filter((name) => !given.has(name) && !name.startsWith('_') && (isEsm || name !== 'default'));
    const promised = promisedOf(installed, entry, onNode, missing);
    if (shape.isOpen || missing.length === 0) return [];
    const facts = {
      what: specifiers[index] ?? '',
      names: listSome(promised.length > 0 ? promised : missing),
      path: entry.path,
    };
    return [finding('bundle-export-missing', errorIf(promised.length > 0), facts, { path: entry.path })];
  });
}

/** A package may give Node more than browsers. It promises a name to both by one set of declarations for both. */
function promisedOf(
  { manifest, subject }: Installed,
  entry: BrowserEntry,
  onNode: Entry,
  names: string[],
): string[] {
  const map = subpathsOf(manifest);
  const typed = targetsIn(map?.get(matchKey(map, entry.subpath)?.[0] ?? '')).filter(({ conditions }) =>
    conditions.includes('types'),
  );
  if (typed.some(({ conditions }) => conditions.includes('browser') || conditions.includes('node')))
    return [];
  const named = [
    ...typed.map(({ value }) => value),
    ...(entry.subpath === '.' ? [manifest.types, manifest.typings] : []),
  ];
  const declarations = [
    ...named.flatMap((path) => textOf(path) ?? []),
    declarationBeside(entry.path),
    declarationBeside(onNode.path),
  ]
    .map((path) => readShipped(subject, tidyPath(path))?.toString())
    .find((text) => text !== undefined);
  if (declarations !== undefined) {
    const declared = new Set(declarations.replaceAll(/\/\*[^]*?\*\//g, '').match(/[\w$]+/g));
    return names.filter((name) => declared.has(name));
  }
  // With no declarations, an ES build promises what Node's gives, unless Node is given a build of its own.
  const isEsBuild = /(^|[;}\n])\s*export\b/.test(readShipped(subject, entry.path)?.toString() ?? '');
  return isEsBuild && !onNode.conditions.includes('node') ? names : [];
}

function namesOf(shape?: Shape): string[] {
  return [...(shape?.members ?? []).map(([name]) => name), ...(shape?.others ?? [])];
}
