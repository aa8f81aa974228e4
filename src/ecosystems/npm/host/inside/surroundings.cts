// Runs in the sandbox. Keeps a README's examples quiet and off the network, and tells what they reach for.
const fs = require('node:fs') as typeof import('node:fs');
const net = require('node:net') as typeof import('node:net');
const dgram = require('node:dgram') as typeof import('node:dgram');
const { syncBuiltinESMExports } = require('node:module') as typeof import('node:module');

/** What an example wanted and did not get. `settings` are arguments and environment variables. */
export type Want = 'network' | 'files' | 'settings' | 'exit';
type Method = (this: unknown, ...args: unknown[]) => unknown;

const FILE_READERS = /^(readFile|exists|access|stat|open|readdir|createReadStream)(Sync)?$/;

function replace(
  holder: object,
  name: string,
  by: (original: Method, self: unknown, args: unknown[]) => unknown,
): void {
  const methods = holder as Record<string, Method>;
  methods[name] = new Proxy(methods[name] as Method, { apply: by });
}

function withholdNetwork(onWant: (want: Want) => void): void {
  const refusal = (): Error => {
    onWant('network');
    return Object.assign(new Error('connect ENETUNREACH'), { code: 'ENETUNREACH' });
  };
  replace(net.Socket.prototype, 'connect', (_, self) => {
    const [socket, error] = [self as InstanceType<typeof net.Socket>, refusal()];
    setImmediate(() => socket.destroy(error));
    return Object.assign(socket, { connecting: true });
  });
  replace(dgram.Socket.prototype, 'bind', () => {
    throw refusal();
  });
  // Many examples want port 3000. Each gets a free one on loopback, and none keeps the process alive.
  replace(net.Server.prototype, 'listen', (listen, self, args) => {
    const callback = args.filter((arg) => typeof arg === 'function');
    return (listen.call(self, 0, '127.0.0.1', ...callback) as InstanceType<typeof net.Server>).unref();
  });
}

function watchFiles(onWant: (want: Want) => void): void {
  const { statSync } = fs;
  const isAbsent = (path: unknown): boolean => {
    try {
      return typeof path === 'string' && statSync(path, { throwIfNoEntry: false }) === undefined;
    } catch {
      return true;
    }
  };
  for (const holder of [fs, fs.promises]) {
    for (const name of Object.keys(holder).filter((key) => FILE_READERS.test(key))) {
      replace(holder, name, (original, self, args) => {
        if (isAbsent(args[0])) onWant('files');
        return original.apply(self, args);
      });
    }
  }
}

function watchProcess(onWant: (want: Want) => void): void {
  const isReadByNode = (): boolean => /[( ]node:/.test(String(new Error().stack).split('\n')[3] ?? '');
  const watched = <Values extends object>(values: Values, isWant: (key: string) => boolean): Values =>
    new Proxy(values, {
      get(target, key): unknown {
        if (typeof key === 'string' && isWant(key) && !isReadByNode()) onWant('settings');
        return Reflect.get(target, key);
      },
      set: (target, key, value) => Reflect.set(target, key, value),
    });
  const { env } = process;
  process.env = watched(env, (key) => !(key in env) && !/^NODE_|DEBUG|COLOR|^TERM|^CI$/.test(key));
  process.argv = watched(process.argv.slice(0, 2), () => true);
  for (const name of ['exit', 'abort', 'kill']) {
    replace(process, name, () => {
      onWant('exit');
      throw new Error(`process.${name}() was called`);
    });
  }
}

function silence(onPrinted: (error: Error) => void): void {
  for (const stream of [process.stdout, process.stderr]) {
    replace(stream, 'write', (_, __, args) => {
      const callback = args.at(-1);
      if (typeof callback === 'function') process.nextTick(callback);
      return true;
    });
  }
  for (const name of ['log', 'warn', 'error']) {
    replace(console, name, (original, self, args) => {
      for (const arg of args) if (arg instanceof Error) onPrinted(arg);
      return original.apply(self, args);
    });
  }
}

function prepare(onWant: (want: Want) => void, onPrinted: (error: Error) => void): void {
  silence(onPrinted);
  withholdNetwork(onWant);
  watchFiles(onWant);
  watchProcess(onWant);
  syncBuiltinESMExports();
}

module.exports = { prepare };
export type Surroundings = { prepare: typeof prepare };
