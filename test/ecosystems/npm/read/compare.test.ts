import t from 'tap';
import { lostSubpaths } from '../../../../src/ecosystems/npm/read/compare-files.js';
import { compareManifests } from '../../../../src/ecosystems/npm/read/compare-manifest.js';
import { Subpaths } from '../../../../src/ecosystems/npm/read/subpaths.js';
import { npmPackage } from '../../../support/packages.js';
import { treeOf } from '../../../support/trees.js';

/** Each break's line of code, followed by ` ?` when it is only a warning. */
const usages = (breaks) => breaks.map(({ usage, doubt }) => (doubt ? `${usage} ?` : usage));
const node = (range) => ({ engines: { node: range } });
const peer = (range, name = 'react') => ({ peerDependencies: { [name]: range } });
const OPTIONAL = { peerDependenciesMeta: { react: { optional: true } } };
const ON_NODE = 'npm install --engine-strict demo  # on node';
const NEW_PEER = 'npm install --legacy-peer-deps demo && npm ls react';

t.test('package.json', async (t) => {
  for (const [title, before, after, want] of [
    [
      'a command is gone',
      { bin: { a: 'index.js', b: 'index.js' } },
      { bin: { a: 'index.js' } },
      ['npx --no b'],
    ],
    ['a command that never shipped', { bin: { a: 'absent.js' } }, {}, []],
    ['engines raised', node('>=8'), node('>=14'), [`${ON_NODE} 8.0.0`]],
    ['engines with a new gap', node('>=18'), node('^18 || >=20'), [`${ON_NODE} 19.0.0`]],
    ['engines written otherwise', node('>=16'), node('^16 || ^17 || >= 18.0.0'), []],
    ['engines lowered', node('>=14'), node('>=8'), []],
    ['engines stated at last', {}, node('>=14'), [`${ON_NODE} 0.0.0 ?`]],
    ['engines that refuse this Node', {}, node('>=99'), [`${ON_NODE} ${process.versions.node}`]],
    ['a system dropped', {}, { os: ['!win32'] }, ['npm install demo  # on win32']],
    ['a narrower peer', peer('^17 || ^18'), peer('^18'), ['npm install react@17.0.0 demo']],
    ['a wider peer', peer('^18'), peer('>=17'), []],
    [
      'a peer that moves in step',
      peer('^1.0.0'),
      { ...peer('^1.0.1'), version: '1.0.1' },
      ['npm install react@1.0.0 demo ?'],
    ],
    ['a new peer', {}, peer('*'), [NEW_PEER]],
    ['a peer that was optional', { ...peer('*'), ...OPTIONAL }, peer('*'), [NEW_PEER]],
    ['a new optional peer', {}, { ...peer('*'), ...OPTIONAL }, []],
    ['a new install script', {}, { scripts: { postinstall: 'x' } }, ['pnpm add --strict-dep-builds demo ?']],
  ]) {
    const [was, is] = [before, after].map((fields) => treeOf(t, npmPackage(fields)));
    t.strictSame(usages(compareManifests(was, is).breaks), want, title);
  }
});

t.test('paths that users import', async (t) => {
  const empty = (...paths) => Object.fromEntries(paths.map((path) => [path, '']));
  const code = (path) => `require.resolve('demo/${path}')`;
  const NONE = [{}, {}];
  for (const [title, before, after, want] of [
    ['a style sheet', [{}, empty('dist/demo.css')], NONE, ["import 'demo/dist/demo.css'"]],
    [
      'a style sheet that only the code uses',
      [{}, { 'index.js': "require('./a.css')", 'a.css': '' }],
      NONE,
      ["import 'demo/a.css' ?"],
    ],
    ['a data file', [{}, empty('data/words.json')], NONE, ["import 'demo/data/words.json'"]],
    [
      'a file at the top that nothing uses',
      [{}, empty('fp.js', 'hooks/index.js')],
      NONE,
      [code('fp'), code('hooks')],
    ],
    [
      'a helper',
      [{}, { 'index.js': "require('./util')", 'util.js': '', 'lib/a.js': '' }],
      NONE,
      [`${code('lib/a')} ?`, `${code('util')} ?`],
    ],
    [
      'a file that the README names',
      [{}, { 'README.md': "require('demo/lib/a')", 'lib/a.js': '' }],
      NONE,
      [code('lib/a')],
    ],
    ['a file that became a folder', [{}, empty('fp.js')], [{}, empty('fp/index.js')], []],
    [
      'files of its developers',
      [{}, empty('test/a.js', 'test.js', 'karma.conf.js', '.travis.yml', 'tsconfig.json', 'docs/a.css')],
      NONE,
      [],
    ],
    ['a chunk', [{}, empty('shared.B3xK9a_Z.js')], NONE, [`${code('shared.B3xK9a_Z')} ?`]],
    [
      'a new map',
      [{}, empty('lib/a.js', 'lib/_b.js')],
      [{ exports: './index.js' }, empty('lib/a.js')],
      [`${code('lib/_b')} ?`, code('lib/a')],
    ],
    [
      'a new map that hides nothing',
      [{}, empty('lib/a.js')],
      [{ exports: { '.': './index.js', './lib/*': './lib/*.js' } }, empty('lib/a.js')],
      [],
    ],
    [
      'a new map that wants the extension',
      [{}, empty('fp.js', 'lib/a.js')],
      [{ exports: { '.': './index.js', './*': './*' } }, empty('fp.js', 'lib/a.js')],
      [code('fp'), `${code('lib/a')} ?`],
    ],
    [
      'the same for ES modules',
      [{ type: 'module' }, empty('fp.js')],
      [{ exports: { '.': './index.js', './*': './*' } }, empty('fp.js')],
      [],
    ],
    ['a name with a number', [{}, empty('dark-theme-v2.css')], NONE, ["import 'demo/dark-theme-v2.css'"]],
    [
      'a file that the code picks as it runs',
      [{}, { 'index.js': 'require(`./locales/${name}.json`)', 'locales/de.json': '' }],
      NONE,
      ["import 'demo/locales/de.json' ?"],
    ],
    [
      'a template of a command',
      [{ bin: 'index.js' }, empty('template/app.css')],
      NONE,
      ["import 'demo/template/app.css' ?"],
    ],
    [
      'files moved behind a map',
      [{ exports: { './a': './cjs/a.js' } }, empty('cjs/a.js', 'x.css')],
      [{ exports: { './a': './lib/a.js' } }, empty('lib/a.js')],
      [],
    ],
    [
      'a subpath of a map',
      [{ exports: { './a': './a.js', './internal': './a.js' } }, empty('a.js')],
      [{ exports: './index.js' }, {}],
      [code('a'), `${code('internal')} ?`],
    ],
    [
      'a file behind a pattern',
      [{ exports: { './icons/*': './svg/*.svg' } }, empty('svg/a.svg', 'svg/b.svg')],
      [{ exports: { './icons/*': './svg/*.svg' } }, empty('svg/a.svg')],
      ["import 'demo/icons/b'"],
    ],
  ]) {
    const [was, is] = [before, after].map(
      ([fields, files]) => new Subpaths(treeOf(t, npmPackage(fields, { 'index.js': '', ...files }))),
    );
    t.strictSame(usages(lostSubpaths(was.list(), was, is)).sort(), want.sort(), title);
  }
});
