// Checks that imports in src/ point the way that docs/architecture.md says.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix, sep } from 'node:path';
import { root } from './toolchain.js';

/** A folder imports only the rows below its own. */
const ROWS = [
  ['cli'],
  ['index'],
  ['commands'],
  ['goals'],
  ['publish'],
  ['ecosystems'],
  ['run'],
  ['plan', 'gate'],
  ['subject', 'ledger'],
  ['checks'],
  ['core'],
];
/** Host code may build on the hosts of the ecosystems after its own. */
const HOST_ORDER = ['agents', 'mcp', 'npm'];
const RELATIVE_IMPORT = /(?:from |import\(|^import )'(\.[^']+)'/gm;

const partsOf = (path) => path.replace(/\.c?[jt]s$/, '').split('/');
const rowOf = (folder) => ROWS.findIndex((row) => row.includes(folder));

function ecosystemFault([, own, ...inside], [, other, part]) {
  const isShared = part === undefined;
  // The files directly in ecosystems/, such as the table, stand above the ecosystems.
  if (inside.length === 0 || own === other || part === 'read') return undefined;
  if (isShared) return 'an ecosystem gets the table as an argument';
  const isLaterHost = HOST_ORDER.includes(own) && HOST_ORDER.indexOf(other) > HOST_ORDER.indexOf(own);
  if (inside[0] === 'host' && part === 'host' && isLaterHost) return undefined;
  return `of another ecosystem only read/ is open, and host/ along ${HOST_ORDER.join(' > ')}`;
}

function importFault(from, to) {
  if (from[0] !== to[0]) {
    return rowOf(to[0]) > rowOf(from[0]) ? undefined : `${to[0]} is not below ${from[0]}`;
  }
  if (from[0] === 'ecosystems') return ecosystemFault(from, to);
  const reachesRecords = from[0] === 'ledger' && from[1] !== 'records' && to[1] === 'records';
  return reachesRecords ? 'the store and signing/ know nothing of what records mean' : undefined;
}

function faultsIn(file) {
  const from = partsOf(file);
  if (rowOf(from[0]) === -1) return [`src/${file}: ${from[0]} is in no row`];
  return [...readFileSync(join(root, 'src', file), 'utf8').matchAll(RELATIVE_IMPORT)].flatMap(
    ([, specifier]) => {
      const target = posix.join(posix.dirname(file), specifier);
      const fault = importFault(from, partsOf(target));
      return fault ? [`src/${file} may not import ${target}: ${fault}`] : [];
    },
  );
}

const faults = readdirSync(join(root, 'src'), { recursive: true })
  .filter((file) => /\.c?ts$/.test(file))
  .flatMap((file) => faultsIn(file.replaceAll(sep, '/')));
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
