// Declarations are never held against each other. A break is a line that compiles with one release and not the next.
import { type Break, type Changes, joinChanges } from '../../../../core/changes.js';
import { count } from '../../../../core/text.js';
import { internalMark } from '../../read/compare-files.js';
import { entriesOf } from '../../read/entries.js';
import { WAYS, type Way } from '../../read/exports.js';
import type { Use } from '../inside/type-uses.cjs';
import { specifierOf, type Installed } from '../probe/inside.js';
import { typedSubpaths } from '../types/probe.js';
import { askCompiler } from './ask.js';
import { phantomsAmong } from './phantoms.js';
import { declarationsAreSame } from './unchanged.js';

interface Module {
  way: Way;
  specifier: string;
  subpath: string;
}

const MOST_LINES = 400;
/** The compiler gave up on a type, which says nothing of the line. */
const GAVE_UP = new Set([2321, 2589, 2590, 2859]);
const LACKING_TYPE = /(?:does not exist [io]n|in common with) type '([\w$]+)/;
const UNFINISHED = 'The declarations: the compiler did not finish comparing them within its time and memory.';

export async function compareTypes(previous: Installed, current: Installed): Promise<Changes> {
  const modules = modulesOf(previous, current);
  if (modules.length === 0 || declarationsAreSame(previous, current)) return joinChanges();
  const [before, after] = await Promise.all([
    askCompiler(previous, { modules }),
    askCompiler(current, { modules }),
  ]);
  if (before === undefined || after === undefined) return joinChanges({ untested: [UNFINISHED] });

  const moduleOf = ({ module }: Use): Module => modules[module] as Module;
  const suspects = onlyIn(before.uses, after.uses);
  const tried = suspects.slice(0, MOST_LINES);
  const lines = tried.map((use) => ({ way: moduleOf(use).way, line: use.line }));
  const [then, now] =
    lines.length === 0
      ? [[], []]
      : await Promise.all([askCompiler(previous, { lines }), askCompiler(current, { lines })]);
  if (then === undefined || now === undefined) return joinChanges({ untested: [UNFINISHED] });

  const broken = tried.flatMap((use, index) => {
    const error = now[index];
    if (then[index] !== null || !error || GAVE_UP.has(error.code)) return [];
    return after.open.includes(LACKING_TYPE.exec(error.text)?.[1] ?? '.') ? [] : { use, error };
  });
  const phantoms = await phantomsAmong(
    broken.map(({ use }) => use),
    after.uses,
    previous,
    moduleOf,
  );
  const breaks = onceEach(broken, ({ use }) => faultOf(use, moduleOf(use))).map(({ use, error }): Break => ({
    kind: 'types',
    what: describe(use, moduleOf(use).specifier),
    usage: use.line,
    detail: `TS${error.code}: ${withoutPaths(error.text)}`,
    name: /^"(_\w+)"$/.exec(use.variant ?? '')?.[1] ?? (use.label.replaceAll(/^new |\(\)/g, '') || undefined),
    doubt: phantoms.has(use) ? 'the code never had that value' : internalMark(moduleOf(use).subpath),
  }));
  const isCut = before.isCut || suspects.length > tried.length;
  // A new value shows when the code is loaded, so only the exports that are types alone are listed here.
  const values = new Set(after.uses.filter(({ kind }) => kind === 'value').map(({ label }) => label));
  const added = onlyIn(after.uses, before.uses).filter(
    ({ kind, label }) => kind === 'type' && !values.has(label) && !label.includes('.'),
  );
  return {
    breaks,
    added: [...new Set(added.map((use) => `the type \`${use.label}\` of ${moduleOf(use).specifier}`))],
    untested: isCut ? ['Some members of the declarations: there are too many to compare.'] : [],
  };
}

/** What the previous release had declarations for. An entry that is gone altogether is another kind of break. */
function modulesOf(previous: Installed, current: Installed): Module[] {
  const offered = ({ manifest, subject }: Installed): Set<string> =>
    new Set(entriesOf(manifest, subject).map(({ way, subpath }) => way + subpath));
  const [before, after] = [offered(previous), offered(current)];
  return WAYS.flatMap((way) =>
    typedSubpaths(previous, way)
      .filter((subpath) => !before.has(way + subpath) || after.has(way + subpath))
      .map((subpath) => ({ way, subpath, specifier: specifierOf(previous, subpath) })),
  );
}

/** The uses that the others lack, without those that build on one which is lacking too. */
function onlyIn(uses: readonly Use[], others: readonly Use[]): Use[] {
  const keyOf = ({ module, kind, label, variant }: Use): string => [module, kind, label, variant].join();
  const known = new Set(others.map(keyOf));
  const isKept = (use: Use | undefined): boolean => use === undefined || known.has(keyOf(use));
  return uses.filter((use) => !isKept(use) && isKept(uses[use.parent ?? -1]));
}

/** One declaration may be reached by several names, and one change may fail several calls. */
function faultOf({ kind, label, origin, variant }: Use, { specifier }: Module): string {
  if (kind === 'count' || kind === 'argument') return `call ${origin ?? label}`;
  return origin === undefined ? `${specifier} ${label}` : [kind, origin, variant].join();
}

function onceEach<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  return [...new Map(items.toReversed().map((item) => [keyOf(item), item])).values()].reverse();
}

function describe({ kind, label, variant }: Use, specifier: string): string {
  const what = `\`${label}\` of ${specifier}`;
  switch (kind) {
    case 'module':
      return `TypeScript finds no declarations for ${specifier} any more`;
    case 'type':
      return `The type ${what} is gone`;
    case 'value':
      return `The declaration of ${what} is gone`;
    case 'member':
      return `The member ${what} is gone from the declarations`;
    case 'generic':
      return `The type ${what} can no longer be used with ${count(Number(variant), 'type argument')}`;
    case 'literal':
      return `The type ${what} no longer allows ${variant}`;
    case 'count':
      return `The declaration of ${what} no longer allows a call with ${count(Number(variant), 'argument')}`;
    case 'argument':
      return `The declaration of ${what} no longer allows ${variant}`;
  }
}

function withoutPaths(text: string): string {
  return (text.split('\n')[0] ?? '').replaceAll(/(?<=['"])[^'"]*\/node_modules\//g, '').slice(0, 240);
}
