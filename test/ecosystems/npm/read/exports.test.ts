import { createRequire } from 'node:module';
import { join, relative } from 'node:path';
import t from 'tap';
import {
  isValidTarget,
  nodeConditions,
  resolveSubpath,
  subpathsOf,
} from '../../../../src/ecosystems/npm/read/exports.js';
import { world } from '../../../support/world.js';

const FILES = ['a.js', 'b.js', 'd/c.js', 'd/d.js', 'node_modules/a.js'];
const MAPS = [
  'a.js',
  './a.js',
  { '.': '../a.js' },
  { '.': './node_modules/a.js' },
  { '.': './d/../a.js' },
  { '.': ['bad:x', './a.js'] },
  { '.': ['./gone.js', './a.js'] },
  { node: null, default: './a.js' },
  { node: { browser: './b.js' }, default: './a.js' },
  { import: './b.js', default: './a.js' },
  { './*': './*.js', './b': null },
  { './*': './*', './d/*': null },
  { './*.js': './a.js', './d/*': './b.js' },
  { './b*': './a.js' },
  { './*': './*/*.js' },
];

t.test('`exports` resolves to the file that Node resolves to', async (t) => {
  const files = MAPS.flatMap((exports, index) => [
    [`node_modules/p${index}/package.json`, { exports }],
    ...FILES.map((file) => [`node_modules/p${index}/${file}`, '']),
  ]);
  const { dir } = world(t, Object.fromEntries(files));
  const byNode = (name, subpath) => {
    try {
      const file = createRequire(join(dir, 'x.js')).resolve(name + subpath.slice(1));
      return `./${relative(join(dir, 'node_modules', name), file)}`;
    } catch {
      return undefined;
    }
  };
  for (const [index, exports] of MAPS.entries()) {
    const subpaths = ['.', './a', './b', './d', './d/c.js'];
    const ours = subpaths
      .map((subpath) => resolveSubpath(subpathsOf({ exports }), subpath, nodeConditions('require')))
      .map((target) => (isValidTarget(target) && FILES.includes(target.slice(2)) ? target : undefined));
    const nodes = subpaths.map((subpath) => byNode(`p${index}`, subpath));
    t.strictSame(ours, nodes, JSON.stringify(exports));
  }
});
