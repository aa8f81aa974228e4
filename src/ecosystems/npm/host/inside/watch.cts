// Runs in the sandbox, before a command's own code, and reports what cannot be seen from outside.
const { readSync } = require('node:fs') as typeof import('node:fs');
const children = require('node:child_process') as Record<string, (...args: unknown[]) => unknown>;
const { isMainThread } = require('node:worker_threads') as typeof import('node:worker_threads');
const { report, failureOf } = require('./report.cjs') as import('./report.cjs').Reporter;

const SPAWNERS = ['spawn', 'spawnSync', 'fork', 'exec', 'execSync', 'execFile', 'execFileSync'];
const SERVER_CHECK_MS = 250;
const seen = {
  failure: undefined as object | undefined,
  spawned: false,
  lookedAround: false,
  serving: false,
};

function watchCalls<Holder extends object>(holder: Holder, name: keyof Holder, onCall: () => void): void {
  holder[name] = new Proxy(holder[name] as Holder[keyof Holder] & (() => unknown), {
    apply(target, self, args): unknown {
      onCall();
      return Reflect.apply(target, self, args);
    },
  });
}

/** The probe leaves one byte on stdin, so whether it is still there tells a filter from a no-op. */
function hasReadStdin(): boolean {
  try {
    return readSync(0, Buffer.alloc(1)) === 0;
  } catch {
    return true;
  }
}

function watch(): void {
  // Programs that it starts are not watched, but keep the rest, such as Yarn's loader.
  const rest = process.env.NODE_OPTIONS?.replace(/--require "[^"]*watch\.cjs".*/, '').trim();
  if (rest) process.env.NODE_OPTIONS = rest;
  else delete process.env.NODE_OPTIONS;
  for (const name of SPAWNERS) watchCalls(children, name, () => (seen.spawned = true));
  watchCalls(
    process,
    'cwd',
    () => (seen.lookedAround ||= !new Error().stack?.split('\n')[3]?.includes('node:')),
  );
  process.argv = new Proxy(process.argv, {
    get(argv, key): unknown {
      seen.lookedAround ||= key !== '0' && key !== '1' && key !== 'length';
      return Reflect.get(argv, key);
    },
  });
  process.on('uncaughtExceptionMonitor', (error) => (seen.failure ??= failureOf(error)));
  process.on('exit', () => report({ ...seen, readStdin: hasReadStdin() }));

  const exit = process.exit.bind(process);
  setInterval(() => {
    seen.serving = process.getActiveResourcesInfo().includes('TCPServerWrap');
    if (seen.serving) exit(0);
  }, SERVER_CHECK_MS).unref();
}

if (isMainThread) watch();
