// Measures each row beside its peer or floor, and prints a Markdown table. docs/performance.md has the method.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Argument, Command } from 'commander';
import { positiveInteger } from '../../src/cli/flags.js';
import { Bench, type Settings } from './bench.js';
import { caseRows, manyCaseRows } from './rows/cases.js';
import { consumerRows } from './rows/consumers.js';
import { fileRows } from './rows/files.js';
import { goalRows } from './rows/goals.js';
import { appendRows, auditRows, gateRows } from './rows/ledger.js';
import { previousRows } from './rows/previous.js';
import { versionRows } from './rows/version.js';
import { workspaceRows } from './rows/workspace.js';
import { formatRow, HEADER, isMissed, type Row } from './table.js';

const GROUPS: Record<string, (bench: Bench) => Promise<Row[]>> = {
  cases: caseRows,
  'many-cases': manyCaseRows,
  audit: auditRows,
  append: appendRows,
  gate: gateRows,
  version: versionRows,
  files: fileRows,
  consumers: consumerRows,
  previous: previousRows,
  goal: goalRows,
  workspace: workspaceRows,
};

const command = new Command('npm run bench --')
  .addArgument(new Argument('[ROWS...]', 'default: all').choices(Object.keys(GROUPS)))
  .option('--scale <FACTOR>', 'multiply every size', Number, 1)
  .option('--rounds <N>', 'how often to measure each side', positiveInteger, 3)
  .option('--cpu', 'count processor time, for a busy machine', false)
  .parse();
const settings = command.opts<Settings>();

const root = mkdtempSync(join(tmpdir(), 'proofledger-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(2));
process.env['PROOFLEDGER_HOME'] = join(root, 'home');
// The made-up package may have a namesake on the registry.
process.env['PROOFLEDGER_PREVIOUS'] = 'none';
for (const name of ['PROOFLEDGER_KEY', 'PROOFLEDGER_LEDGER']) delete process.env[name];

const machine = `${availableParallelism()} cores of ${cpus()[0]?.model}, ${process.platform}, Node ${process.versions.node}`;
const clock = settings.cpu ? 'Processor time' : 'Wall time';
console.log(
  `${clock} on ${machine}. The load average at the start was ${loadavg()[0]?.toFixed(1)}.\n\n${HEADER}`,
);

const bench = new Bench(root, settings);
for (const [name, measure] of Object.entries(GROUPS)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  for (const row of await measure(bench)) {
    console.log(formatRow(row));
    if (isMissed(row)) process.exitCode = 1;
  }
}
