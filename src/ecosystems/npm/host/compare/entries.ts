// Compares what two releases give to whoever loads them. How they are loaded is up to the host.
import type { Break, Changes } from '../../../../core/changes.js';
import { groupBy } from '../../../../core/group.js';
import type { Subject } from '../../../../core/subject.js';
import { count } from '../../../../core/text.js';
import { internalMark, type LostSubpath, lostSubpaths } from '../../read/compare-files.js';
import { type Way, WAYS } from '../../read/exports.js';
import { CODE_FILE, type Subpath, Subpaths } from '../../read/subpaths.js';
import { compareShapes, type Request } from './shapes.js';
import { allowsOlderNode } from '../probe/engines.js';
import type { Shape } from '../inside/shape.cjs';

/** What became of one request. With neither a shape nor an error, it was not reached. */
export interface Loaded {
  shape?: Shape;
  error?: string;
  /** `require` gave an ES module, which only some versions of Node can do. */
  isEsmOnly?: boolean;
}

/** One release, installed where a host can load it. */
export interface Side {
  subject: Subject;
  /** Resolves to one answer for each request. They may share a process. */
  load(requests: readonly Request[]): Promise<Loaded[]>;
}

const MOST_LOADED = 100;
const MOST_LOST_LOADED = 20;
const MOST_RETRIED = 12;

/** `ways` is for a host that has only one of them. */
export async function compareEntries(
  previous: Side,
  current: Side,
  ways: readonly Way[] = WAYS,
): Promise<Changes> {
  const [was, is] = [new Subpaths(previous.subject), new Subpaths(current.subject)];
  const offered = was.list();
  const lost = lostSubpaths(offered, was, is);
  const kept = mostTelling(offered, was, is);
  const toConfirm = lost.filter(({ kind, doubt }) => kind === 'entry' && !doubt).slice(0, MOST_LOST_LOADED);

  const requestsOf = ({ subject }: Side, subpaths: readonly { subpath: string }[]): Request[] =>
    subpaths.flatMap(({ subpath }) =>
      ways.map((way) => ({ way, specifier: subject.release.name + subpath.slice(1) })),
    );
  const loaded = kept.slice(0, MOST_LOADED);
  const requests = requestsOf(previous, [...loaded, ...toConfirm]);
  const [before, after] = await Promise.all([
    previous.load(requests),
    current.load(requestsOf(current, loaded)),
  ]);

  // One entry can break the next, as when both register the same thing. Only a failure by itself counts.
  const failed = [...after.keys()].filter(
    (index) => index > 0 && after[index]?.error && before[index]?.shape,
  );
  for (const index of failed.slice(0, MOST_RETRIED))
    [after[index] = {}] = await current.load(requestsOf(current, loaded).slice(index, index + 1));

  const esmDoubt = allowsOlderNode(was.manifest)
    ? undefined
    : 'every Node that the previous release allowed can require an ES module';
  const changes: Changes = { breaks: [], added: addedSubpaths(was, is), untested: [] };
  for (const [index, { path, subpath }] of loaded.entries()) {
    const byWay = ways
      .map((_, way) => index * ways.length + way)
      .map((at) => compareLoads(before[at] ?? {}, after[at] ?? {}, requests[at] as Request, esmDoubt));
    const breaks = oncePerName(byWay.flatMap((each) => each.breaks));
    changes.breaks.push(
      ...breaks.map((each) => ({ ...each, path, doubt: each.doubt ?? internalMark(subpath) })),
    );
    changes.added.push(...byWay.flatMap(({ added }) => added));
  }
  changes.breaks.push(...folded(lost.map((each) => confirmed(each, requests, before, previous.subject))));
  const unreached = after.filter((now, index) =>
    [now, before[index] ?? {}].some(({ shape, error }) => !shape && !error),
  );
  const skipped = kept.length - loaded.length + Math.ceil(unreached.length / ways.length);
  if (skipped > 0) changes.untested.push(`What ${count(skipped, 'subpath')} export, for want of time.`);
  if (loaded.length > 0 && !before.some(({ shape }) => shape))
    changes.untested.push('What the entries export: none of the previous release loads here.');
  return changes;
}

/** The named subpaths with code that both releases have: the root, then those whose files differ, then the rest. */
function mostTelling(offered: readonly Subpath[], was: Subpaths, is: Subpaths): Subpath[] {
  const idsOf = (paths: Subpaths, subpath: string): string =>
    paths
      .filesOf(subpath)
      .map((path) => paths.subject.files.get(path)?.id)
      .join();
  const rankOf = ({ subpath }: Subpath): number =>
    subpath === '.' ? 0 : 1 + Number(idsOf(was, subpath) === idsOf(is, subpath));
  return offered
    .filter(
      ({ subpath, path, isNamed }) =>
        subpath === '.' || (isNamed && CODE_FILE.test(path) && is.filesOf(subpath).length > 0),
    )
    .map((each) => ({ each, rank: rankOf(each) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ each }) => each);
}

function compareLoads(
  before: Loaded,
  after: Loaded,
  request: Request,
  esmDoubt?: string,
): Pick<Changes, 'breaks' | 'added'> {
  const { way, specifier } = request;
  const usage = usageOf(request);
  if (!before.shape)
    return { breaks: [], added: before.error && after.shape ? [`loading ${specifier} by \`${way}\``] : [] };
  if (!after.shape) {
    const what = `${specifier} no longer loads by \`${way}\``;
    return { breaks: after.error ? [{ kind: 'entry', what, usage, detail: after.error }] : [], added: [] };
  }
  const difference = compareShapes(before.shape, after.shape, request);
  if (after.isEsmOnly && !before.isEsmOnly) {
    const what = `${specifier} is only an ES module now`;
    const detail = 'Node before 20.19, and Node 22 before 22.12, cannot require one';
    const onOlderNode = `node --no-experimental-require-module -e "${usage}"`;
    difference.breaks.unshift({ kind: 'entry', what, usage: onOlderNode, detail, doubt: esmDoubt });
  }
  return difference;
}

function usageOf({ way, specifier }: Request): string {
  return way === 'require' ? `require('${specifier}')` : `import '${specifier}'`;
}

/** A lost name shows by `require`, by `import`, and again on the default that `import` makes of CommonJS. */
function oncePerName(breaks: readonly Break[]): Break[] {
  return [...groupBy(breaks, ({ name, what }) => name ?? what).values()].map(
    (same) =>
      same.filter(({ doubt }) => !doubt).sort((a, b) => a.what.length - b.what.length)[0] ??
      (same[0] as Break),
  );
}

/** A subpath that is gone is a break only if it loaded before. Its finding shows the way that did. */
function confirmed(
  lost: LostSubpath,
  requests: readonly Request[],
  loads: readonly Loaded[],
  previous: Subject,
): Break {
  const { subpath, ...loss } = lost;
  const specifier = previous.release.name + subpath.slice(1);
  const tries = requests.flatMap((request, index) =>
    request.specifier === specifier ? { ...request, ...loads[index] } : [],
  );
  const worked = tries.filter(({ shape }) => shape).map(({ way }) => way);
  if (worked.length > 0)
    return { ...loss, usage: usageOf({ way: worked.includes('require') ? 'require' : 'import', specifier }) };
  return tries.length > 0 && tries.every(({ error }) => error)
    ? { ...loss, doubt: 'it did not load here before either' }
    : loss;
}

/** Internal files come and go by the dozen, so those with one reason to be doubted make one line. */
function folded(breaks: readonly Break[]): Break[] {
  return [...groupBy(breaks, ({ doubt }) => doubt)].flatMap(([doubt, [first, ...rest]]) => {
    if (first === undefined) return [];
    if (doubt === undefined || rest.length === 0) return [first, ...rest];
    return { ...first, what: `${first.what}, like ${count(rest.length, 'other file')}` };
  });
}

function addedSubpaths(was: Subpaths, is: Subpaths): string[] {
  return is
    .list()
    .filter(({ subpath, isNamed }) => isNamed && was.filesOf(subpath).length === 0)
    .map(({ subpath }) => `the entry ${is.subject.release.name}${subpath.slice(1)}`);
}
