// Runs in the sandbox. Starts the examples that stdin lists, one after another, and reports what becomes of each.
const { AsyncLocalStorage } = require('node:async_hooks') as typeof import('node:async_hooks');
const { readFileSync } = require('node:fs') as typeof import('node:fs');
const { createRequire } = require('node:module') as typeof import('node:module');
const path = require('node:path') as typeof import('node:path');
const { pathToFileURL } = require('node:url') as typeof import('node:url');
const { runInNewContext } = require('node:vm') as typeof import('node:vm');
const { report, failureOf } = require('./report.cjs') as import('./report.cjs').Reporter;
const { prepare } = require('./surroundings.cjs') as import('./surroundings.cjs').Surroundings;

export interface Job {
  file: string;
  imports: { way: 'import' | 'require'; specifier: string; name?: string }[];
  /** Other packages of which it wants only promises. One that is absent gives promises that never settle. */
  promisers: string[];
}

/** How long an example may hold the thread, how long the next waits for it, and how long all may go on at the end. */
const [BUSY_MS, TURN_MS, LAST_MS] = [2000, 50, 500];
const MOST_NAMES = 1000;
const jobs = JSON.parse(readFileSync(0, 'utf8')) as Job[];
const [exit, wait] = [process.exit.bind(process), setTimeout];
const folder = process.cwd();
const filename = path.join(folder, 'example.js');
const requireHere = createRequire(filename);
/** The index of the example that the running code belongs to, however late it runs. */
const current = new AsyncLocalStorage<number>();
const told = new Set<string>();
const described = new Set<string>();

/** Reports an example's first event of each kind, or of each kind and topic. */
function tell(kind: string, topic?: string | number, error?: unknown): void {
  const index = current.getStore();
  const key = [index, kind, topic].join();
  if (index === undefined || told.has(key)) return;
  told.add(key);
  report({ index, kind, topic, failure: error === undefined ? undefined : failureOf(error) });
}

const fail = (error: unknown): void => tell('threw', undefined, error ?? String(error));

const promiser: object = new Proxy(function () {}, {
  get: (_, key) => (key === 'then' ? () => new Promise(() => {}) : promiser),
  apply: () => promiser,
  construct: () => promiser,
});

function requireFor({ promisers }: Job, specifier: string): unknown {
  try {
    return requireHere(specifier);
  } catch (error) {
    tell('unloadable', specifier, error);
    if (promisers.includes(specifier)) return promiser;
    throw error;
  }
}

/** The value comes in a list, since it may have a `then`. Undefined when the example cannot have it. */
async function take(job: Job, at: number): Promise<[unknown] | undefined> {
  const { way, specifier, name } = job.imports[at] as Job['imports'][number];
  let loaded: Record<string, unknown>;
  try {
    loaded = (way === 'import' ? await import(specifier) : requireHere(specifier)) as typeof loaded;
  } catch (error) {
    tell('unloadable', specifier, error);
    return job.promisers.includes(specifier) ? [promiser] : undefined;
  }
  if (!described.has(way + specifier))
    report({ kind: 'exports', specifier, names: Object.keys(Object(loaded) as object).slice(0, MOST_NAMES) });
  described.add(way + specifier);
  // Compilers and bundlers read CommonJS more generously than Node: they see every name, and unwrap a default.
  const inner = (way === 'import' ? Object(loaded.default) : {}) as Record<string, unknown>;
  if (name === 'default' ? inner.__esModule : name === undefined && typeof inner === 'function')
    tell('interop');
  if (name === undefined) return [loaded];
  if (name in Object(loaded) || loaded?.[name] !== undefined) return [loaded[name]];
  if (name in inner && isCommonJs(inner)) return [inner[name]];
  tell('missing', at);
  return undefined;
}

function isCommonJs(value: object): boolean {
  return Object.values(require.cache).some((module) => module?.exports === value);
}

/** Resolves to false when the example never gave the thread back. */
async function start(job: Job): Promise<boolean> {
  tell('started');
  const taken: ([unknown] | undefined)[] = [];
  for (const at of job.imports.keys()) taken.push(await take(job, at));
  if (taken.includes(undefined)) return true;
  const module = { exports: {} };
  const ownRequire = Object.assign((specifier: string) => requireFor(job, specifier), requireHere, {
    main: module,
  });
  const meta = { url: pathToFileURL(filename).href, filename, dirname: folder };
  const args = [ownRequire, module, module.exports, folder, filename, meta, taken.map((each) => each?.[0])];
  try {
    const example = require(job.file) as (...args: unknown[]) => Promise<unknown>;
    tell('running');
    const ended = runInNewContext(
      'example(...args)',
      { example, args },
      { timeout: BUSY_MS },
    ) as Promise<unknown>;
    await new Promise((resolve) => {
      wait(resolve, TURN_MS);
      void ended.then(resolve, (error) => resolve(fail(error)));
    });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return false;
    fail(error);
  }
  return true;
}

async function startAll(): Promise<void> {
  prepare(
    (want) => tell('wants', want),
    (error) => tell('printed', undefined, error),
  );
  process.on('uncaughtException', fail).on('unhandledRejection', fail);
  process.on('exit', () => report({ kind: 'ended' }));
  for (const [index, job] of jobs.entries()) if (!(await current.run(index, start, job))) exit(0);
  wait(() => exit(0), LAST_MS).unref();
}

void startAll();
