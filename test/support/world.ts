import { spawn, spawnSync } from 'node:child_process';
import {
  chmodSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { cacheFolder } from '../../src/core/folders.js';
import { PRODUCT_ROOT } from '../../src/core/product.js';

export const CLI = join(PRODUCT_ROOT, 'dist/src/cli/main.js');

// A fixture's name may be taken on the public registry. A test that wants a comparison asks for one.
process.env.PROOFLEDGER_PREVIOUS = 'none';

/** What a test inherits: enough to find programs and reach the registry, and nothing of the test runner. */
const INHERITED =
  /^(PATH|HOME|LANG|TMPDIR|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|(https?|no)_proxy|npm_config_registry)$/i;

/** Writes files below `dir`. An object becomes JSON, and a text that starts with `#!` is executable. */
export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(dir, name);
    const raw = typeof content === 'string' || content instanceof Uint8Array;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, raw ? content : JSON.stringify(content, null, 2));
    if (typeof content === 'string' && content.startsWith('#!')) chmodSync(path, 0o755);
  }
}

/** A folder outside the checkout, removed when the test ends. */
export function tempFolder(t, files = {}) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'pl-test-')));
  t.teardown(() => rmSync(dir, { recursive: true, force: true }));
  writeFiles(dir, files);
  return dir;
}

/** Starts a program. `done` resolves to `{code, signal, stdout, stderr, json}`. */
export function start(program, args, { input, ...options } = {}) {
  const child = spawn(program, args, options);
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  child.stdin.on('error', () => {}).end(input);
  const done = new Promise((resolveDone, reject) => {
    child.on('error', reject).on('close', (code, signal) =>
      resolveDone({
        code,
        signal,
        ...output,
        get json() {
          return JSON.parse(output.stdout);
        },
      }),
    );
  });
  return { child, output, done };
}

/** A user with a project folder and keys of their own. */
export function world(t, files = {}) {
  const root = tempFolder(t);
  const dir = join(root, 'project');
  const home = join(root, 'proofledger-home');
  mkdirSync(dir);
  writeFiles(dir, files);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    PROOFLEDGER_HOME: home,
    PROOFLEDGER_PREVIOUS: 'none',
    PROOFLEDGER_CACHE: cacheFolder(),
  };
  const within = (options = {}) => ({
    ...options,
    cwd: resolve(dir, options.cwd ?? '.'),
    env: { ...env, ...options.env },
  });
  const startCli = (args, options) => start(process.execPath, [CLI, ...args], within(options));
  return {
    root,
    dir,
    home,
    env,
    ledger: join(dir, '.proofledger/ledger'),
    write: (more) => writeFiles(dir, more),
    read: (name) => readFileSync(resolve(dir, name), 'utf8'),
    startCli,
    cli: (args, options) => startCli(args, options).done,
    exec: (program, args, options) => start(program, args, within(options)).done,
    git: (...args) => {
      const identity = [
        '-c',
        'user.name=test',
        '-c',
        'user.email=test@example.invalid',
        '-c',
        'commit.gpgsign=false',
      ];
      const { status, stdout, stderr } = spawnSync('git', [...identity, ...args], {
        ...within(),
        encoding: 'utf8',
      });
      if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}`);
      return stdout.trim();
    },
  };
}
