// Runs in the sandbox. Loads the specifiers on stdin one after another, and reports what each exports.
const { readFileSync } = require('node:fs') as typeof import('node:fs');
const { types } = require('node:util') as typeof import('node:util');
const { report, failureOf } = require('./report.cjs') as import('./report.cjs').Reporter;
const { shapeOf } = require('./shape.cjs') as import('./shape.cjs').Describer;

const requests = JSON.parse(readFileSync(0, 'utf8')) as { way: 'import' | 'require'; specifier: string }[];
const exit = process.exit.bind(process);
const turn = setImmediate;

async function load({ way, specifier }: (typeof requests)[number]): Promise<object> {
  if (way === 'import') return { shape: shapeOf(await import(specifier)) };
  const loaded: unknown = require(specifier);
  return { shape: shapeOf(loaded), isNamespace: types.isModuleNamespaceObject(loaded) };
}

async function loadAll(): Promise<void> {
  // What an entry throws later, from a timer, is for host/entries to find.
  process.on('uncaughtException', () => {});
  for (const request of requests) {
    report(await load(request).catch((error: unknown) => ({ failure: failureOf(error) })));
    await new Promise(turn);
  }
  exit(0);
}

void loadAll();
