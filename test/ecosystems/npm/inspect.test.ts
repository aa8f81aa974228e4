import t from 'tap';
import { inspectEntries } from '../../../src/ecosystems/npm/inspect/entries.js';
import { inspectImports } from '../../../src/ecosystems/npm/inspect/imports.js';
import { inspectManifest } from '../../../src/ecosystems/npm/inspect/manifest.js';
import { inspectPublint } from '../../../src/ecosystems/npm/inspect/publint.js';
import { WORDING } from '../../../src/ecosystems/npm/inspect/wording.js';
import { exact } from '../../support/exact.js';
import { NODE_SHEBANG, npmPackage as pkg } from '../../support/packages.js';
import { checkCoverage, checkRows, linkTo, treeOf } from '../../support/trees.js';

const seen = [];
const table = (name, inspector, rows) =>
  t.test(name, async (t) => void seen.push(...(await checkRows(t, inspector, rows))));

const needing = (specifier, field = 'dependencies') => pkg({ [field]: { other: specifier } });
table('manifest', inspectManifest, [
  ['ranges, tags and aliases', pkg({ dependencies: { a: '^1', b: 'next', c: 'npm:d@2', e: '' } }), []],
  ['broken JSON', { 'package.json': '{ "name": ' }, ['manifest-unreadable']],
  ['a byte order mark', { 'package.json': '\ufeff{ "name": "demo", "version": "1.0.0" }' }, []],
  ['a space in the name', pkg({ name: 'my demo' }), ['name-invalid']],
  ['two numbers for a version', pkg({ version: '1.10' }), ['version-invalid']],
  ['words for a range', pkg({ engines: { node: 'the latest' } }), ['engines-invalid?']],
  ...[
    'workspace:^',
    'catalog:',
    'catalog:react18',
    'link:../other',
    'portal:../other',
    'patch:a@1#a.patch',
  ].map((specifier) => [specifier, needing(specifier), ['dependency-protocol']]),
  ['workspace: in a peer', needing('workspace:*', 'peerDependencies'), ['dependency-protocol']],
  ['workspace: in a devDependency', needing('workspace:*', 'devDependencies'), []],
  ['a sibling folder', needing('file:../other'), ['dependency-local']],
  ['an optional sibling folder', needing('../other', 'optionalDependencies'), ['dependency-local?']],
  ['a folder that ships', { ...needing('file:vendor/other'), 'vendor/other/package.json': {} }, []],
  ['a range that is no range', needing('^^1 &'), ['dependency-invalid']],
  ['a repository', needing('github:demo/other'), ['dependency-outside-registry?']],
  ['a bundle that is not there', pkg({ bundleDependencies: ['other'] }), ['dependency-not-bundled?']],
]);

const dual = { 'a.cjs': '', 'a.mjs': '' };
table('main, types and their like', inspectEntries, [
  ['a main with no extension', pkg({ main: './index' }), []],
  ['a main that is a folder', pkg({ main: 'lib' }, { 'lib/index.js': '' }), []],
  ['a main that is a style sheet', pkg({ main: 'a.css' }, { 'a.css': '' }), []],
  ['no build', pkg({ main: 'lib/a.js' }, { 'src/a.ts': '' }), ['entry-missing']],
  ['a main that is a link', pkg({ main: 'a.js' }, { 'a.js': linkTo('b.js'), 'b.js': '' }), ['entry-missing']],
  ['a main in another case', pkg({ main: 'Lib.js' }, { 'lib.js': '' }), ['entry-case']],
  ['a main that exports hides', pkg({ main: 'gone.js', exports: './index.js' }), ['entry-missing?']],
  [
    "npm init's main in a command",
    pkg({ main: 'index.js', bin: 'c' }, { c: NODE_SHEBANG }),
    ['entry-missing?'],
  ],
  ['a main in TypeScript', pkg({ main: 'a.ts' }, { 'a.ts': '' }), ['entry-not-compiled']],
  ['TypeScript for Expo', pkg({ main: 'a.ts', peerDependencies: { expo: '*' } }, { 'a.ts': '' }), []],
  ['no module beside a main', pkg({ module: 'gone.js' }), ['entry-missing?']],
  ['no module and no other entry', pkg({ module: 'gone.js' }, { 'a.css': '' }), ['entry-missing']],
  [
    'sources alone, for browsers',
    pkg({ module: 'dist/a.js', browser: 'dist/b.js' }),
    ['entry-missing', 'entry-missing'],
  ],
  ['no build for browsers in a map', pkg({ browser: { './index.js': './gone.js' } }), ['entry-missing']],
  [
    'no build for browsers, but a module',
    pkg({ module: 'index.js', browser: 'gone.js' }),
    ['entry-missing?'],
  ],
  [
    'no target for browsers',
    pkg({ exports: { browser: './gone.js', default: './index.js' } }),
    ['entry-missing'],
  ],
  [
    'no target for a tool of the author',
    pkg({ exports: { source: './gone.ts', default: './index.js' } }),
    ['entry-missing?'],
  ],
  ['a main that node-gyp builds', pkg({ main: 'build/Release/a.node' }, { 'binding.gyp': '' }), []],
  ['no declarations', pkg({ types: 'gone.d.ts' }), ['types-missing']],
  ['declarations beside main', { ...pkg({ types: 'gone.d.ts' }), 'index.d.ts': '' }, ['types-missing?']],
  [
    'no declarations for a command',
    pkg({ main: 'c.js', bin: 'c.js', types: 'c.d.ts' }, { 'c.js': NODE_SHEBANG }),
    ['types-missing?'],
  ],
  ['types alone', pkg({ types: 'a.d.ts' }, { 'a.d.ts': '' }), []],
  ['none of what files lists', pkg({ files: ['dist'] }, { 'README.md': '' }), ['package-empty']],
  ['a name that is only held', pkg({}, { 'README.md': '' }), ['package-empty?']],
  ['a list of other packages', pkg({ dependencies: { a: '1' } }, {}), []],
  ['code that is named like paperwork', pkg({ files: ['history.js'] }, { 'history.js': '' }), []],
]);

table('exports and imports', inspectEntries, [
  ['two builds', pkg({ exports: { import: './a.mjs', require: './a.cjs' } }, dual), []],
  [
    'one build is absent',
    pkg({ exports: { import: './b.mjs', require: './a.cjs' } }, dual),
    ['entry-missing'],
  ],
  ['no extension', pkg({ exports: { '.': './index.js', './package.json': './package' } }), ['entry-missing']],
  [
    'a condition that Node lacks',
    pkg({ exports: { source: './a.ts', default: './index.js' } }),
    ['entry-missing?'],
  ],
  ['no ./', pkg({ exports: 'index.js' }), ['exports-target-invalid']],
  ['a target outside', pkg({ exports: './../a.js' }), ['exports-target-invalid']],
  ['a fallback past an invalid item', pkg({ exports: ['std:a', './index.js'] }), []],
  ['mixed keys', pkg({ exports: { '.': './index.js', import: './index.js' } }), ['exports-keys-mixed']],
  [
    'a stale pattern',
    pkg({ exports: { '.': './index.js', './*': './lib/*.js' } }),
    ['exports-pattern-empty?'],
  ],
  ['the only pattern', pkg({ exports: { './*': './lib/*.js' } }), ['exports-pattern-empty']],
  [
    'half of a pattern',
    pkg({ exports: { '.': './a.cjs', './*': { import: './*.js', require: './*.cjs' } } }, dual),
    ['exports-pattern-empty'],
  ],
  [
    'declarations for a way with no code',
    pkg({ exports: { import: './a.mjs', types: './b.d.ts' } }, dual),
    ['types-missing?'],
  ],
  ['an old folder key', pkg({ exports: { '.': './index.js', './lib/': './lib/' } }), []],
  ['absent declarations', pkg({ exports: { types: './a.d.ts', default: './index.js' } }), ['types-missing']],
  ['subpaths alone', pkg({ exports: { './a': './a.cjs' } }, dual), []],
  [
    'subpaths that hide main',
    pkg({ main: 'index.js', exports: { './a': './index.js' } }),
    ['exports-root-missing'],
  ],
  ['a root that is closed', pkg({ main: 'index.js', exports: { '.': null, './a': './index.js' } }), []],
  ['require alone', pkg({ exports: { require: './a.cjs' } }, dual), ['exports-root-missing']],
  ['import alone', pkg({ main: 'a.mjs', exports: { import: './a.mjs' } }, dual), []],
  [
    'import alone, of CommonJS',
    pkg({ main: 'a.js', exports: { import: './a.js' } }, { 'a.js': 'exports.a = 1;' }),
    ['exports-root-missing'],
  ],
  [
    'import alone, of an ES bundle that holds CommonJS',
    pkg(
      { main: 'a.js', exports: { import: './a.js' } },
      { 'a.js': 'f((exports) => exports.a = 1);export{f}' },
    ),
    [],
  ],
  [
    'import hides a CommonJS main',
    pkg({ main: 'a.cjs', exports: { import: './a.mjs' } }, dual),
    ['exports-root-missing?'],
  ],
  [
    'a private import, which the next table follows',
    pkg({ imports: { '#a': './a.js' } }),
    ['entry-missing?'],
  ],
]);

const command = (text) => pkg({ bin: { demo: 'cli.js' } }, { 'cli.js': text });
const installing = (postinstall, more) => pkg({ scripts: { postinstall, setup: 'node setup.js' }, ...more });
table('commands and install scripts', inspectEntries, [
  ['a command', command(NODE_SHEBANG), []],
  ['a command that did not ship', pkg({ bin: 'cli.js' }), ['bin-missing']],
  ['no shebang', command('main();'), ['bin-no-shebang']],
  ['a line above the shebang', command(`\n${NODE_SHEBANG}`), ['bin-no-shebang']],
  ['a byte order mark', command(`\ufeff${NODE_SHEBANG}`), ['bin-bom']],
  ['CRLF', command('#!/usr/bin/env node\r\n'), ['bin-crlf']],
  ["the author's own node", command('#!/opt/homebrew/bin/node\n'), ['bin-interpreter']],
  ["the system's node", command('#!/usr/bin/node\n'), ['bin-interpreter?']],
  ['a script that ships', installing('node index'), []],
  ['a script that did not ship', installing('node setup.js || exit 0'), ['install-script-missing']],
  ['one that another script runs', installing('npm run setup'), ['install-script-missing']],
  ['one that is tested for', installing('test -f setup.js && node setup.js || true'), []],
  ['a developer tool', installing('husky', { devDependencies: { husky: '9' } }), ['install-script-dev-tool']],
  ['the same under prepare', pkg({ scripts: { prepare: 'husky' }, devDependencies: { husky: '9' } }), []],
]);

const cjs = (source, files, fields) => pkg(fields, { 'index.js': source, ...files });
const esm = (source, files, fields) => cjs(source, files, { type: 'module', ...fields });
table('imports', inspectImports, [
  [
    'files, folders and built-ins',
    cjs('require("./a"); require("./b"); require("fs")', { 'a.json': '1', 'b/index.js': '' }),
    [],
  ],
  ['a file that did not ship', cjs('require("./a")', { 'a.js': 'require("./utils")' }), ['import-missing']],
  ['one that is loaded on demand', cjs('exports.f = () => require("./utils")'), ['import-missing']],
  ['one in a file that nothing reaches', cjs('', { 'test.js': 'require("./utils")' }), []],
  ['one that is tried', cjs('try { require("./local"); require("fast") } catch {}'), []],
  ['one in a comment or a text', cjs('// require("./a")\nexports.a = "require(\'./b\')"'), []],
  ["one in a bundle's own loader", cjs('load(function (require) { require("./a") })'), []],
  ['another letter case', cjs('require("./utils")', { 'Utils.js': '' }), ['import-case']],
  ['no extension in an ES import', esm('import "./a"', { 'a.js': '' }), ['import-not-exact']],
  ['a folder in an ES import', esm('export * from "./a"', { 'a/index.js': '' }), ['import-not-exact']],
  ["the same in a bundler's build", cjs('', { 'm.js': 'import "./index"' }, { module: 'm.js' }), []],
  [
    'a devDependency',
    cjs('require("tslib")', {}, { devDependencies: { tslib: '2' } }),
    ['import-undeclared'],
  ],
  ['a peer', cjs('require("@a/b/c")', {}, { peerDependencies: { '@a/b': '2' } }), []],
  [
    'one that a dependency may bring',
    cjs('require("b")', {}, { dependencies: { a: '1' } }),
    ['import-undeclared?'],
  ],
  ['one that is misspelt', cjs('require("a-b")', {}, { dependencies: { ab: '1' } }), ['import-undeclared']],
  ['an integration', cjs('exports.f = () => require("pg")'), ['import-undeclared?']],
  [
    'a private import with no file',
    esm('import "#a"', {}, { imports: { '#a': './a.js' } }),
    ['import-missing'],
  ],
  ['a private import with no key', esm('import "#a"'), ['import-unmapped']],
  ['its own hidden subpath', esm('import "demo/a"', {}, { exports: './index.js' }), ['import-unmapped']],
  ['a template', cjs('fs.readFileSync(path.join(__dirname, "a.html"))'), ['asset-missing']],
  [
    'a cache',
    esm('export const f = () => readFileSync(new URL("./a", import.meta.url))'),
    ['asset-missing?'],
  ],
]);

const under = (condition, source, files) =>
  pkg(
    { exports: { [condition]: './other.js', default: './index.js' } },
    { 'index.js': '', 'other.js': source, ...files },
  );
const BROKEN = 'export const a = ;';
const everyFile = (files) => pkg({ exports: { './*': './*' } }, files);
table('syntax, for whatever runtime', inspectImports, [
  ['a build for browsers', under('browser', BROKEN), ['syntax-error']],
  ['a file that it imports', under('deno', 'import "./a.js"', { 'a.js': 'let a; let a;' }), ['syntax-error']],
  [
    'one that it only tries',
    under('bun', 'import("./a.js").catch(f)', { 'a.js': BROKEN }),
    ['syntax-error?'],
  ],
  [
    'a bundle that is cut short',
    under('browser', `(function () {${'f();'.repeat(50_000)}`),
    ['syntax-error'],
  ],
  ['types that were left in', under('browser', 'export const a: number = 1;'), ['syntax-error']],
  ['the module field', cjs('', { 'm.js': BROKEN }, { module: 'm.js' }), ['syntax-error']],
  ['a file behind a pattern', everyFile({ 'lib/a.js': BROKEN }), ['syntax-error']],
  ['a fixture behind it', everyFile({ 'test/a.js': BROKEN }), ['syntax-error?']],
  ['JSX', under('browser', 'export const a = <b />;'), []],
  ['Flow for React Native', under('react-native', 'export const a: T = f<T>();'), []],
  ['a broken file for React Native', under('react-native', BROKEN), ['syntax-error']],
  ['a file that node-gyp builds', cjs('require("./build/Release/a")', { 'binding.gyp': '' }), []],
]);

const styled = (source, files) => pkg({ exports: { './a.css': './a.css' } }, { 'a.css': source, ...files });
const ELSEWHERE = `/* url(a.png) */ @namespace url(a); @import "tailwindcss"; @import url(//cdn.invalid/a.css);
  a { content: "url(a.png)"; b: url("data:a;url(b)"), url(#a), url(/a.png), url(~other/a.png), url() }`;
table('style sheets', inspectImports, [
  [
    'files that shipped',
    styled('@import "b"; a { b: URL( "c%20d.eot?#a" ) }', { 'b.css': '', 'c d.eot': '' }),
    [],
  ],
  ['what is not a file of the package', styled(ELSEWHERE), []],
  ['files that did not', styled('@import"t/b.css"; a{b:url(./c.woff2)}'), ['style-missing', 'style-missing']],
  [
    'in an imported sheet',
    styled('@import url(t/b.css);', { 't/b.css': 'a{b:url(../c.png)}' }),
    ['style-missing'],
  ],
  [
    'in one that a script imports',
    esm('import "./a.css"', { 'a.css': 'a{b:url(c.png)}' }),
    ['style-missing'],
  ],
  ['in one that nothing names', cjs('', { 'a.css': 'a{b:url(c.png)}' }), ['style-missing?']],
]);

const on = (node, source) => esm(source, { 'a.json': '1' }, { engines: { node } });
const OWN_FOLDER = 'const root = join(import.meta.dirname, "..")';
const ASSERTING = 'import a from "./a.json" assert { type: "json" }';
table('what the code needs of Node', inspectImports, [
  ['a feature that Node 18 lacks', on('>=18', 'import { styleText } from "node:util"'), ['engines-too-wide']],
  ['the same with a true range', on('>=20.12', 'import { styleText } from "node:util"'), []],
  ['import.meta.dirname', on('>=18', OWN_FOLDER), ['engines-too-wide']],
  ['the same where only early releases lack it', on('>=20', OWN_FOLDER), ['engines-too-wide?']],
  ['the same with a fallback', on('>=18', 'const root = join(import.meta.dirname ?? other())'), []],
  ['a range that was never raised', on('>=10', 'a?.b; a ??= 1'), ['engines-too-wide?']],
  ['no range', esm(OWN_FOLDER), []],
  ['an import assertion', on('>=18', ASSERTING), ['import-assertion']],
  ['the same below Node 22', on('18 || 20', ASSERTING), []],
]);

table('publint', inspectPublint, [
  ['a healthy package', pkg({ type: 'commonjs', exports: './index.js' }), []],
  ['a fault that another case reports', pkg({ exports: './gone.js' }), []],
  [
    'CommonJS in an .mjs entry',
    pkg({ exports: './a.mjs' }, { 'a.mjs': 'module.exports = 1' }),
    ['publint-file-invalid-explicit-format'],
  ],
  [
    'advice',
    pkg({ exports: { default: './index.js', node: './index.js' } }),
    ['publint-exports-default-should-be-last?'],
  ],
]);

t.test('a finding names the field, its line and the fix', async (t) => {
  const tree = treeOf(t, pkg({ exports: { '.': { import: 'a.mjs', require: './a.cjs' } } }, dual));
  const { findings } = await inspectEntries(tree, {});
  t.match(findings, [
    { path: exact('package.json'), line: 6, message: 'exports["."].import', fix: 'Write "./a.mjs".' },
  ]);
});

t.test('a file that cannot be parsed is listed as untested', async (t) => {
  const { untested } = await inspectImports(treeOf(t, esm('import a from "./a"; <a />')), {});
  t.match(untested, [/index\.js/]);
});

t.test('coverage', async (t) => checkCoverage(t, WORDING, 'npm.md', seen));
