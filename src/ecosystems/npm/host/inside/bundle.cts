// Runs in the sandbox. Builds each request on stdin, runs the bundle, and reports what it gave.
// The bundle runs with a browser's globals and none of Node's. Those that Node cannot supply do nothing.
const { readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const path = require('node:path') as typeof import('node:path');
const vm = require('node:vm') as typeof import('node:vm');
const { report, failureOf } = require('./report.cjs') as import('./report.cjs').Reporter;
const { bundle } = require('./bundlers.cjs') as import('./bundlers.cjs').Bundlers;

const { bundler, modules, sources, browserGlobals } = JSON.parse(readFileSync(0, 'utf8')) as {
  bundler: Parameters<typeof bundle>[0];
  modules: string;
  /** Each sets `globalThis.loaded`. */
  sources: string[];
  browserGlobals: string[];
};
const RUN_TIMEOUT_MS = 10_000;
const SETTLE_MS = 20;
const SHAPE_SOURCE = readFileSync(require.resolve('./shape.cjs'), 'utf8');

/** Takes any call, `new` or property, so that code which touches the page as it loads gets to its end. */
const inert: object = new Proxy(function () {}.bind(null), {
  get: (_, key) => {
    if (key === Symbol.toPrimitive) return () => '';
    if (key === Symbol.iterator) return () => [][Symbol.iterator]();
    return key === 'then' ? undefined : key === 'length' ? 0 : inert;
  },
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});

function browserContext(): import('node:vm').Context {
  const ofNode = globalThis as Record<string, unknown>;
  const isInert = (name: string): boolean =>
    /^(console|navigator|setInterval|\w+Storage)$/.test(name) || !(name in ofNode);
  const context = vm.createContext(
    Object.fromEntries(browserGlobals.map((name) => [name, isInert(name) ? inert : ofNode[name]])),
  );
  vm.runInContext('window = self = top = parent = globalThis', context);
  return context;
}

async function run(code: string, isModule = false): Promise<object> {
  const context = browserContext();
  const pause = (ms: number): Promise<unknown> => new Promise((done) => setTimeout(done, ms));
  if (isModule) {
    const initializeImportMeta = (meta: ImportMeta): void => void (meta.url = 'http://localhost/main.js');
    const module = new vm.SourceTextModule(code, { context, initializeImportMeta });
    await module.link((specifier) => Promise.reject(new Error(`it imports ${specifier}`)));
    await Promise.race([module.evaluate({ timeout: RUN_TIMEOUT_MS }), pause(RUN_TIMEOUT_MS)]);
  } else {
    vm.runInContext(code, context, { timeout: RUN_TIMEOUT_MS });
  }
  if (!('loaded' in context)) await pause(SETTLE_MS);
  if (!('loaded' in context)) throw new Error('it did not finish loading');
  const describe = `((module, exports) => {${SHAPE_SOURCE}\nreturn module.exports.shapeOf(loaded)})({}, {})`;
  return { shape: vm.runInContext(describe, context, { timeout: RUN_TIMEOUT_MS }) as object };
}

async function buildAll(): Promise<void> {
  // What a bundle does later, on a page that is not there, shows nothing.
  process.on('uncaughtException', () => {});
  for (const [index, source] of sources.entries()) {
    const entry = path.resolve(`entry-${process.pid}-${index}.js`);
    writeFileSync(entry, source);
    const { code, isModule, problems, droppedStyles } = await bundle(bundler, modules, entry);
    const ran =
      code === undefined
        ? {}
        : await run(code, isModule).catch((error: unknown) => ({ failure: failureOf(error) }));
    const shortened = problems
      .slice(0, 50)
      .map((problem) => ({ ...problem, text: problem.text.slice(0, 1000) }));
    report({ problems: shortened, droppedStyles, ...ran });
  }
}

buildAll().then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(String(error));
    process.exit(1);
  },
);
