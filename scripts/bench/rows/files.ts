import type { Bench } from '../bench.js';
import { GREET, timeRun } from '../greet.js';
import { amount, growthRows, type Row } from '../table.js';

export async function fileRows(bench: Bench): Promise<Row[]> {
  const count = bench.size(20_000);
  const [small, large] = [packageOf(bench, bench.size(2000)), packageOf(bench, count)];
  const sides = { tenth: () => timeRun(bench, small), whole: () => timeRun(bench, large) };
  const { tenth, whole } = await bench.compare(sides, 1);
  return growthRows(`A run on a package of ${amount(count)} files`, whole, tenth);
}

/**
 * Its entry reaches every module, as in a set of icons, so that every check has all of them to read.
 * They are CommonJS, since Node would open so many ES modules at once that it ran out of descriptors.
 */
function packageOf(bench: Bench, count: number): string {
  const paths = Array.from({ length: count }, (_, index) => `${index % 100}/icon-${index}.js`);
  const modules = paths.map((path): [string, string] => [
    `lib/${path}`,
    `module.exports = '${'M0 0h24v24z'.repeat(40)}';\n`,
  ]);
  const manifest = {
    ...(JSON.parse(GREET['package.json']) as object),
    exports: './lib/index.js',
  };
  return bench.folder(`files-${count}`, {
    ...GREET,
    ...Object.fromEntries(modules),
    'package.json': JSON.stringify(manifest),
    'lib/index.js': paths.map((path, index) => `exports.icon${index} = require('./${path}');\n`).join(''),
  });
}
