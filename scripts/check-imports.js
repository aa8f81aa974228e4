// Each row of src/ may import only the rows below it (docs/architecture.md).
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { root } from './toolchain.js';

const ROWS = [
  ['cli'],
  ['mcp', 'index'],
  ['verbs'],
  ['goals', 'export'],
  ['run', 'report'],
  ['answers', 'hosts', 'inspect'],
  ['layers', 'gate'],
  ['subject', 'config', 'records', 'sandbox'],
  ['ledger', 'checks', 'redact', 'process'],
  ['signing'],
  ['core'],
];
const RELATIVE_IMPORT = /(?:from |import\(|^import )'(\.[^']+)'/gm;

const partOf = (path) => path.split(sep)[0].replace(/\.[jt]s$/, '');
const rowOf = (part) => ROWS.findIndex((row) => row.includes(part));

function faultsIn(file) {
  const part = partOf(file);
  if (rowOf(part) === -1) return [`src/${file}: ${part} is in no row`];
  return [...readFileSync(join(root, 'src', file), 'utf8').matchAll(RELATIVE_IMPORT)]
    .map(([, specifier]) => partOf(join(dirname(file), specifier)))
    .filter((target) => target !== part && rowOf(target) <= rowOf(part))
    .map((target) => `src/${file}: ${part} may not import ${target}, which is not below it`);
}

const faults = readdirSync(join(root, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap(faultsIn);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;
