import t from 'tap';
import { checkHostCoverage, NODE_SHEBANG, npmPackage, proveRows } from '../../../support/packages.js';

/** A package with a subpath for each file, named after it. `index` is the root. */
function offering(files, fields = {}, unexported = {}) {
  const keyOf = (path) => (path.startsWith('index.') ? '.' : `./${path.replace(/\.\w+$/, '')}`);
  const exports = Object.fromEntries(Object.keys(files).map((path) => [keyOf(path), `./${path}`]));
  return npmPackage({ exports, ...fields }, { ...files, ...unexported });
}

const FOR_NODE = { engines: { node: '>=18' } };
const REQUIRES_ESM = [{ 'index.cjs': 'require("./esm.mjs")' }, { 'esm.mjs': 'export {}' }];
const SYNC = { 'module-sync': './new.mjs', default: './old.cjs' };
const ONLY_OLD_NODE = 'try { require("./esm.mjs") } catch (e) { if (e.code !== "ERR_REQUIRE_ESM") throw e }';
const UMD = '(function (make) { if (typeof exports === "object") module.exports = make(); })(() => 1);';
const wrappedOnSelf = (code) =>
  `!function (root, make) { typeof exports === "object" ? module.exports = make() : root.demo = make() }(self, () => ${code});`;

const rows = [
  [
    'subpaths that are broken for everyone',
    offering(
      {
        'index.cjs': '',
        'a.mjs': 'import "./gone.mjs"',
        'b.mjs': 'exports.b = 1',
        'c.mjs': 'import { gone } from "node:fs"',
        'd.mjs': 'import "./folder"',
        'e.mjs': 'const e: number = 1',
        'f.mjs': 'null.f',
        'g.mjs': 'import "tslib"',
      },
      {},
      { 'folder/index.js': '' },
    ),
    [
      'load-missing-file',
      'load-module-format',
      'load-missing-export',
      'load-unresolved',
      'load-syntax',
      'load-throws',
      'load-missing-package',
    ],
  ],
  [
    'subpaths for another setting',
    offering(
      {
        'index.cjs': '',
        'pg.mjs': 'import "pg"',
        'deno.mjs': 'Deno.version',
        'widget.mjs': 'import "./theme.css"',
        'theme.css': 'a {}',
        'base.json': '{ /* for extends */ }',
        'start.cjs': 'process.exit(3)',
      },
      {},
    ),
    [],
    /demo\/pg: it needs pg[^]*demo\/deno: it needs another runtime[^]*demo\/widget: it needs a bundler/,
  ],
  [
    'a root that needs an undeclared package',
    offering({ 'index.cjs': 'require("pg")' }),
    ['load-missing-package'],
  ],
  [
    'a root that needs an optional peer',
    offering(
      { 'index.cjs': 'require("pg")' },
      { peerDependencies: { pg: '*' }, peerDependenciesMeta: { pg: { optional: true } } },
    ),
    ['load-missing-package?'],
    /`with` can install/,
  ],
  ['a root for browsers', offering({ 'index.mjs': 'document.title' }), ['load-other-runtime?']],
  [
    'the same, promised to Node',
    offering({ 'index.mjs': 'document.title' }, FOR_NODE),
    ['load-other-runtime'],
  ],
  [
    'a UMD build whose wrapper alone needs a browser',
    offering({ 'index.js': wrappedOnSelf('1') }),
    ['load-other-runtime'],
  ],
  [
    'a UMD build for browsers',
    offering({ 'index.js': wrappedOnSelf('() => document.title') }),
    ['load-other-runtime?'],
  ],
  [
    'a root for bundlers',
    offering({ 'index.mjs': 'import "./a.css"', 'a.css': '' }),
    ['load-needs-bundler?'],
  ],
  [
    'a root that reads its project',
    offering({ 'index.cjs': 'require("fs").readFileSync("package.json")' }),
    [],
  ],
  [
    'a root that is the program',
    offering(
      { 'index.cjs': 'throw new Error("no patches")' },
      { bin: 'cli.js' },
      { 'cli.js': `${NODE_SHEBANG}require('./index.cjs');` },
    ),
    ['load-throws?'],
  ],
  ['a root that exits', offering({ 'index.mjs': 'process.exit(0)' }), ['load-never-returns']],
  [
    'require of an ES module',
    offering(REQUIRES_ESM[0], FOR_NODE, REQUIRES_ESM[1]),
    ['load-needs-newer-node'],
  ],
  [
    'a call of its default export',
    offering({ 'index.cjs': 'require("./esm.mjs")()' }, {}, REQUIRES_ESM[1]),
    ['load-module-format'],
  ],
  [
    'a stub that hands one on',
    offering({ 'index.cjs': 'module.exports = require("./esm.mjs");' }, {}, REQUIRES_ESM[1]),
    ['load-needs-newer-node?'],
  ],
  [
    'a subpath that requires its package, which is an ES module only',
    offering({ 'index.mjs': 'export {}', 'a.cjs': 'require("demo")' }),
    ['load-needs-newer-node?'],
  ],
  [
    'require of an ES module with a true range',
    offering(REQUIRES_ESM[0], { engines: { node: '^20.19 || >=22.12' } }, REQUIRES_ESM[1]),
    [],
  ],
  [
    'a target of module-sync that throws',
    npmPackage({ ...FOR_NODE, exports: SYNC }, { 'new.mjs': 'null.a', 'old.cjs': '' }),
    ['load-throws'],
  ],
  [
    'what an older Node gets in its place',
    npmPackage({ ...FOR_NODE, exports: SYNC }, { 'new.mjs': '', 'old.cjs': 'null.a' }),
    ['load-needs-newer-node'],
  ],
  [
    'module-sync with nothing for an older `require`',
    npmPackage({ exports: { 'module-sync': './new.mjs', import: './new.mjs' } }, { 'new.mjs': '' }),
    [],
  ],
  [
    'a root that only an older Node can require',
    offering({ 'index.cjs': ONLY_OLD_NODE }, {}, { 'esm.mjs': 'await 0' }),
    ['load-module-format'],
  ],
  [
    'a UMD build under "type": "module"',
    offering({ 'index.js': UMD }, { type: 'module' }),
    ['load-exports-nothing'],
  ],
];

proveRows(t, 'host/entries', rows);
checkHostCoverage(t, /^load-/, rows);
