import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entriesOf, type Entry } from '../../read/entries.js';
import { WAYS } from '../../read/exports.js';
import { diagnose, type Diagnosis } from '../probe/diagnose.js';
import { globalSearchFlags, oldestNodeFlags } from '../probe/engines.js';
import { failureFrom } from '../probe/failure.js';
import { placeScripts, specifierOf, splitReports, type Installed } from '../probe/inside.js';

/** What became of one entry. It loaded when nothing else is set. */
export interface Load {
  entry: Entry;
  failed?: Diagnosis;
  /** How it fails as the oldest Node that the package allows would load it. */
  failedOnOldest?: Diagnosis;
  /** The file that failed there, when `module-sync` gives this Node another. */
  fallback?: string;
  /** How the process ended, when the entry neither returned nor threw. */
  ended?: { exit: number | null; timedOut: boolean };
  /** It loaded as an ES module that exports nothing. */
  isEmpty?: boolean;
  /** Other entries had loaded in the same process. */
  shared?: boolean;
  notReached?: boolean;
}

type Loader = (entries: readonly Entry[], flags: readonly string[]) => Promise<Load[]>;

const PROCESS_TIMEOUT_MS = 45_000;
const PROCESS_BUDGET_MS = 15_000;
/** Up to this many subpaths get a process each. More share one, since starting Node is most of the cost. */
const MOST_ALONE = 3;
const MOST_PROCESSES = 12;
/** An entry that sets a global ends its process, but only this often: they may all share one polyfill. */
const MOST_STOPS_AT_GLOBAL = 3;

/** Loads each entry as this Node does. Where `engines` allows an older Node, it is also loaded as that one would. */
export async function loadEntries(installed: Installed, entries: readonly Entry[]): Promise<Load[]> {
  const script = join(placeScripts(installed.trialFolder), 'load.cjs');
  // Some code looks for the project that it is loaded in, and a real consumer has one.
  writeFileSync(
    join(installed.trialFolder.dir, 'package.json'),
    '{ "name": "project", "version": "1.0.0" }\n',
  );
  const loader: Loader = (batch, flags) =>
    loadBatch(installed, [...globalSearchFlags(installed), ...flags, script], batch);
  const oldest = oldestNodeFlags(installed);
  const onOlder = new Map(
    (oldest.length > 0 ? entriesOf(installed.manifest, installed.subject, 'older') : []).map((entry) => [
      keyOf(entry),
      entry,
    ]),
  );
  const older = entries.flatMap((entry) => onOlder.get(keyOf(entry)) ?? []);
  const [loads, olderLoads] = await Promise.all([
    loadByWay(loader, entries, []).then((first) => retryAlone(loader, first)),
    loadByWay(loader, older, oldest),
  ]);
  const failures = new Map(olderLoads.filter(failsByItself).map((load) => [keyOf(load.entry), load]));
  return loads.map((load) => {
    const { failed, entry = load.entry } = failures.get(keyOf(load.entry)) ?? {};
    return {
      ...load,
      failedOnOldest: failed,
      fallback: entry.path === load.entry.path ? undefined : entry.path,
    };
  });
}

function keyOf({ way, subpath }: Entry): string {
  return `${way} ${subpath}`;
}

/** An entry that throws after others have loaded may have been broken by them, which says nothing of Node. */
function failsByItself({ failed, shared }: Load): boolean {
  return failed !== undefined && failed.cause !== 'sandbox' && !(shared && failed.cause === 'throws');
}

async function loadByWay(
  loader: Loader,
  entries: readonly Entry[],
  flags: readonly string[],
): Promise<Load[]> {
  const byWay = WAYS.map(async (way) => {
    const loads: Load[] = [];
    for (const batch of batchesOf(entries.filter((entry) => entry.way === way))) {
      loads.push(...(await loader(batch, flags)));
    }
    return loads;
  });
  return (await Promise.all(byWay)).flat();
}

function batchesOf(entries: readonly Entry[]): Entry[][] {
  const subpaths = entries.filter(({ rank }) => rank !== 'root');
  const alone = subpaths.length <= MOST_ALONE ? entries : entries.filter(({ rank }) => rank === 'root');
  return [...alone.map((entry) => [entry]), entries.filter((entry) => !alone.includes(entry))];
}

/** One entry can break the next, as when both register the same thing. Only a failure in a fresh process counts. */
async function retryAlone(loader: Loader, loads: readonly Load[]): Promise<Load[]> {
  const confirmed: Load[] = [];
  let processes = 0;
  for (const load of loads) {
    const isDoubtful =
      load.shared && load.entry.rank !== 'exposed' && (load.ended || load.failed?.cause === 'throws');
    const again = isDoubtful && processes++ < MOST_PROCESSES ? await loader([load.entry], []) : [];
    confirmed.push(again[0] ?? load);
  }
  return confirmed;
}

/** Loads entries in turn, and goes on in a new process whenever one ends it. */
async function loadBatch(
  installed: Installed,
  args: readonly string[],
  entries: readonly Entry[],
): Promise<Load[]> {
  const loads: Load[] = [];
  const deadline = performance.now() + PROCESS_TIMEOUT_MS;
  const mayGoOn = (): boolean => loads.length < entries.length && performance.now() < deadline;
  for (let started = 0; started < MOST_PROCESSES && mayGoOn(); started++) {
    const rest = entries.slice(loads.length);
    loads.push(...(await loadInOneProcess(installed, args, rest, started < MOST_STOPS_AT_GLOBAL)));
  }
  return [...loads, ...entries.slice(loads.length).map((entry) => ({ entry, notReached: true }))];
}

async function loadInOneProcess(
  installed: Installed,
  args: readonly string[],
  entries: readonly Entry[],
  stopAtGlobal: boolean,
): Promise<Load[]> {
  const specifiers = entries.map(({ subpath }) => specifierOf(installed, subpath));
  const stdin = JSON.stringify({
    way: entries[0]?.way,
    specifiers,
    budgetMs: PROCESS_BUDGET_MS,
    stopAtGlobal,
  });
  const { exit, timedOut, stderr } = await installed.trialFolder.run(['node', ...args], {
    stdin,
    timeoutMs: PROCESS_TIMEOUT_MS,
  });
  const { reports } = splitReports(stderr.text);

  const loads: Load[] = [];
  for (const [index, entry] of entries.entries()) {
    const report = reports.find(({ specifier }) => specifier === specifiers[index]);
    const shared = index > 0;
    if (report === undefined) return [...loads, { entry, shared, ended: { exit, timedOut } }];
    const failure = failureFrom(report.failure);
    loads.push({
      entry,
      shared,
      isEmpty: report.isEmpty === true,
      failed: failure && diagnose(installed, failure),
    });
    if (report.paused) break;
  }
  return loads;
}
