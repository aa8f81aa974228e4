import t from 'tap';
import { browserEntries, isForBrowsers } from '../../../../src/ecosystems/npm/read/browser.js';
import { npmPackage } from '../../../support/packages.js';
import { treeOf } from '../../../support/trees.js';

const FILES = { 'index.js': '', 'b.js': '', 'a.css': '' };

for (const [title, fields, want] of [
  ['a package that says nothing', {}, false],
  ['a module field alone', { module: 'b.js' }, false],
  ['a browser field', { browser: { fs: false } }, true],
  ['a browser condition', { exports: { './a': { browser: './b.js' } } }, true],
  ['one that shuts browsers out', { exports: { browser: null, default: './index.js' } }, false],
  ['a style sheet', { exports: { './a.css': './a.css' } }, true],
  ['a component', { peerDependencies: { react: '*' } }, true],
  ['a plugin for a build', { peerDependencies: { vue: '*', vite: '*' } }, false],
  ['a command that drives a browser', { keywords: ['browser'], bin: 'b.js' }, false],
]) {
  t.equal(isForBrowsers(treeOf(t, npmPackage(fields, FILES))), want, title);
}

for (const [title, fields, want] of [
  ['a script for a CDN beside the main entry', { unpkg: 'b.js' }, 'likely'],
  ['the main entry on a CDN', { unpkg: './index.js' }, 'promised'],
  ['a script for a CDN and a build for bundlers', { jsdelivr: 'b.js', module: 'b.js' }, 'promised'],
  [
    'a file apart from the one for Node',
    { exports: { node: './index.js', default: './b.js' }, bin: 'index.js' },
    'likely',
  ],
  ['one that is named for browsers', { exports: { node: './index.js', default: './web.js' } }, 'promised'],
  ['one file for Node and the rest', { exports: { node: './b.js', default: './b.js' } }, 'other'],
  [
    'an optional React',
    { peerDependencies: { react: '*' }, peerDependenciesMeta: { react: { optional: true } } },
    'likely',
  ],
  ['a module switched off', { browser: { fs: false } }, 'promised'],
  ['the same, in a package for Node', { browser: { fs: false }, engines: { node: '>=12' } }, 'likely'],
  [
    'a file swapped in such a package',
    { browser: { './index.js': './b.js' }, engines: { node: '>=12' } },
    'promised',
  ],
  ['an entry that imports a style sheet', { main: 'styled.js' }, 'promised'],
]) {
  const tree = treeOf(t, npmPackage(fields, { ...FILES, 'styled.js': 'import "./a.css";' }));
  t.equal(browserEntries(tree)[0].audience, want, title);
}

const exports = {
  '.': { browser: './b.js', default: './index.js' },
  './utils': './index.js',
  './server': './index.js',
  './only': { node: './index.js' },
  './a.css': './a.css',
};
t.strictSame(browserEntries(treeOf(t, npmPackage({ exports }, FILES))), [
  { subpath: '.', path: 'b.js', audience: 'promised' },
  { subpath: './utils', path: 'index.js', audience: 'likely' },
  { subpath: './server', path: 'index.js', audience: 'other' },
  { subpath: './a.css', path: 'a.css', audience: 'promised' },
]);
