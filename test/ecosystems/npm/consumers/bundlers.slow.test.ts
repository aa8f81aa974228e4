import t from 'tap';
import { WORDING } from '../../../../src/ecosystems/npm/consumers/bundlers/wording.js';
import { npmPackage } from '../../../support/packages.js';
import { checkCoverage } from '../../../support/trees.js';
import { world } from '../../../support/world.js';

const BUNDLERS = ['esbuild', 'vite', 'webpack'];
const hosts = (names) => names.flatMap((name) => ['--host', name]);

/** For each host, its findings as `CODE PATH`, with `?` after a warning's code. */
async function findingsOn(user, names, id, ...flags) {
  const { json } = await user.cli(['run', '--json', '--only', id, ...hosts(names), ...flags]);
  const described = ({ reason, observed_evidence: { findings, detail } }) =>
    reason
      ? detail
      : findings
          .map(({ code, severity, path }) => `${code}${severity === 'error' ? '' : '?'} ${path}`)
          .sort();
  return Object.fromEntries(json.records.map((record) => [record.host_and_version.name, described(record)]));
}

t.test('each bundler finds what breaks a browser build, and passes over the rest', async (t) => {
  const forBrowsers = {
    sound: 'import "./used.css"; document.body.append(window.title); export const a = process.env.NODE_ENV;',
    builtin: 'import fs from "node:fs"; export const a = fs;',
    gone: 'export * from "optional-peer"; export * from "./nothing.js";',
    global: 'export const a = Buffer.from("a");',
    behind: 'export const b = 1;',
    peer: 'export { a } from "optional-peer";',
  };
  const exports = Object.keys(forBrowsers).map((name) => [
    `./${name}`,
    { browser: `./${name}.js`, default: './a.js' },
  ]);
  const fields = {
    type: 'module',
    sideEffects: ['./used.css'],
    peerDependencies: { 'optional-peer': '*' },
    peerDependenciesMeta: { 'optional-peer': { optional: true } },
    exports: { ...Object.fromEntries(exports), './server': './server.js', './theme.css': './theme.css' },
  };
  const user = world(
    t,
    npmPackage(fields, {
      ...Object.fromEntries(Object.entries(forBrowsers).map(([name, source]) => [`${name}.js`, source])),
      'a.js': 'export const a = 1;',
      'server.js': 'export * from "node:http";',
      'used.css': 'a { background: url(./a.png) }',
      'a.png': 'picture',
      'theme.css': 'b { color: red }',
    }),
  );
  const everywhere = [
    'bundle-export-missing behind.js',
    'bundle-failed gone.js',
    'bundle-node-built-in builtin.js',
    'bundle-node-global global.js',
  ];
  t.strictSame(await findingsOn(user, BUNDLERS, 'host/entries'), {
    esbuild: everywhere,
    vite: everywhere,
    webpack: ['bundle-drops-css theme.css', ...everywhere],
  });
  checkCoverage(t, WORDING, 'npm.md', ['bundle-drops-css', ...everywhere.map((each) => each.split(' ')[0])]);
});

t.test('a package for Node alone is not failed, and its gate opens', async (t) => {
  const user = world(t, npmPackage({}, { 'index.js': 'exports.read = require("fs").readFileSync;' }));
  t.equal((await user.cli(['run', ...hosts(BUNDLERS)])).code, 0);
  t.equal((await user.cli(['gate', ...hosts(BUNDLERS)])).code, 0);
});

t.test('a fault that each bundler words in its own way is told once', async (t) => {
  const user = world(t, npmPackage({ browser: 'b.js' }, { 'index.js': '', 'b.js': 'export const a = ;' }));
  const { stdout } = await user.cli(['run', '--only', 'host/entries', ...hosts(BUNDLERS)]);
  t.strictSame(stdout.match(/error bundle-.*/g), ['error bundle-failed in b.js']);
  t.match(stdout, /FAIL +host\/entries .*esbuild.*vite.*webpack/);
});

t.test('a package that the root lacks fails it, unless that is a build for WebAssembly', async (t) => {
  const importing = (name) => {
    const files = { 'index.js': '', 'b.js': `export * from "${name}";` };
    return findingsOn(world(t, npmPackage({ browser: 'b.js' }, files)), ['vite'], 'host/entries');
  };
  t.strictSame(await importing('undeclared'), { vite: ['bundle-failed b.js'] });
  t.strictSame(await importing('demo-wasm32-wasi'), { vite: [] });
});

t.test('Vite goes on past a built-in that is only tried', async (t) => {
  const source = 'try { exports.crypto = require("crypto") } catch {}';
  const user = world(t, npmPackage({ browser: 'index.js' }, { 'index.js': source }));
  t.strictSame(await findingsOn(user, ['vite'], 'host/entries'), { vite: [] });
});

t.test('a `module` build that has fallen behind fails, with no word of browsers', async (t) => {
  const files = { 'index.js': 'exports.a = 1; exports.b = 2;', 'esm.js': 'export const a = 1;' };
  const user = world(t, npmPackage({ module: 'esm.js' }, files));
  t.strictSame(await findingsOn(user, ['esbuild'], 'host/entries'), {
    esbuild: ['bundle-export-missing esm.js'],
  });
});

t.test('a new module field changes what `require` gives under webpack', async (t) => {
  const files = { 'index.js': 'module.exports = () => 1;', 'esm.js': 'export default () => 1;' };
  const within = (folder, fields) =>
    Object.entries(npmPackage(fields, files)).map(([path, content]) => [`${folder}/${path}`, content]);
  const user = world(
    t,
    Object.fromEntries([
      ...within('a', {}),
      ...within('b', { version: '1.1.0', module: 'esm.js' }),
      ...within('c', { version: '1.1.1' }),
    ]),
  );
  const compared = (now, before) => findingsOn(user, ['webpack'], 'host/previous', now, '--previous', before);
  t.strictSame(await compared('./b', './a'), { webpack: ['break-shape index.js'] });
  t.strictSame(
    await compared('./c', './b'),
    { webpack: ['break-export? index.js'] },
    'and its removal repairs that',
  );
});
