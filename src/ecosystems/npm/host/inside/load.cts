// Runs in the sandbox. Loads the specifiers on stdin one after another, as a consumer would, and reports each.
const { readFileSync } = require('node:fs') as typeof import('node:fs');
const { types } = require('node:util') as typeof import('node:util');
const { report, failureOf } = require('./report.cjs') as import('./report.cjs').Reporter;

const { way, specifiers, budgetMs, stopAtGlobal } = JSON.parse(readFileSync(0, 'utf8')) as {
  way: 'import' | 'require';
  specifiers: string[];
  budgetMs: number;
  stopAtGlobal: boolean;
};
/** Long enough for a read that an entry started as it loaded to fail. */
const SETTLE_MS = 20;
const exit = process.exit.bind(process);
const [wait, turn] = [setTimeout, setImmediate];
const globalNames = (): number =>
  Object.getOwnPropertyNames(globalThis).filter((name) => name[0] !== '_').length;

async function load(specifier: string, isLast: boolean): Promise<{ isEmpty: boolean }> {
  const loaded: unknown = way === 'import' ? await import(specifier) : require(specifier);
  await new Promise((resolve) => (isLast ? wait(resolve, SETTLE_MS) : turn(resolve)));
  return { isEmpty: types.isModuleNamespaceObject(loaded) && Object.keys(loaded as object).length === 0 };
}

async function loadAll(): Promise<void> {
  const before = globalNames();
  for (const [index, specifier] of specifiers.entries()) {
    const outcome = await new Promise<object>((resolve) => {
      const fail = (error: unknown): void => resolve({ failure: failureOf(error) });
      process.removeAllListeners('uncaughtException').on('uncaughtException', fail);
      load(specifier, index === specifiers.length - 1).then(resolve, fail);
    });
    // A global that this entry set could hide a fault in the next.
    const paused = (stopAtGlobal && globalNames() !== before) || performance.now() > budgetMs;
    report({ specifier, ...outcome, paused });
    if (paused) break;
  }
  exit(0);
}

void loadAll();
