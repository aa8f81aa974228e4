// Runs a table of real npm releases through proofledger and three peers, one at a time, and compares them.
// Usage: npm run bench:releases -- [TABLE] [--no-peers]
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { withScratch } from '../../src/core/scratch.js';
import { installPeers, OUR_CHECKERS, PEER_CHECKERS, type Verdict } from './releases/checkers.js';
import { namesTheFault, readTable, type Release } from './releases/table.js';

interface Judged extends Verdict {
  release: Release;
}

const ALL_PEERS = 'the three peers, one after another';
/** The most that the first checker's median time may be, as a multiple of the second's. */
const TARGETS = [
  ['proofledger', 'proofledger --previous none', 1.6],
  ['proofledger --previous none', 'midnight-smoker', 1],
  ['proofledger', ALL_PEERS, 1],
] as const;

const { values, positionals } = parseArgs({
  options: { 'no-peers': { type: 'boolean' } },
  allowPositionals: true,
});
const [table = join(PRODUCT_ROOT, 'scripts/bench/releases/table.tsv')] = positionals;
const releases = readTable(resolve(process.env.INIT_CWD ?? '.', table));
const checkers = { ...OUR_CHECKERS, ...(!values['no-peers'] && PEER_CHECKERS) };

/** Downloads the archive, and its dependencies into npm's cache, so that no checker pays for going first. */
async function download({ spec }: Release, scratch: string): Promise<string> {
  const packed = await execa('npm', ['pack', '--silent', '--ignore-scripts', spec], { cwd: scratch });
  const archive = join(scratch, packed.stdout);
  const prefix = join(scratch, 'warm');
  mkdirSync(prefix);
  await execa('npm', ['install', '--prefix', prefix, '--ignore-scripts', '--no-audit', archive], {
    reject: false,
  });
  return archive;
}

/** One verdict for each checker, in their order. */
function judge(release: Release): Promise<Judged[]> {
  return withScratch(async (scratch) => {
    const archive = await download(release, scratch);
    const verdicts: Judged[] = [];
    for (const checker of Object.values(checkers)) {
      verdicts.push({
        release,
        ...(await checker(archive, mkdtempSync(join(scratch, 'run-')), release.host)),
      });
    }
    const cells = verdicts.map(
      ({ outcome, seconds }) => `${outcome.padEnd(5)} ${seconds.toFixed(1).padStart(5)} s`,
    );
    const truth = release.isBroken ? 'broken' : 'good';
    console.error(
      [release.spec.padEnd(28), truth.padEnd(6), ...cells, verdicts[0]?.codes?.join(' ')].join('  '),
    );
    return verdicts;
  });
}

/** As if they ran one after another, and any of them could fail the release. */
function together(verdicts: readonly Judged[]): Judged {
  return verdicts.reduce((all, next) => ({
    ...(all.outcome === 'fail' || next.outcome === 'pass' ? all : next),
    seconds: all.seconds + next.seconds,
  }));
}

function medianSeconds(verdicts: readonly Judged[]): number {
  const sorted = verdicts.map(({ seconds }) => seconds).sort((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

function summary(name: string, verdicts: readonly Judged[]): string {
  const failedOf = (isBroken: boolean): string => {
    const some = verdicts.filter(({ release }) => release.isBroken === isBroken);
    return `${some.filter(({ outcome }) => outcome === 'fail').length} of ${some.length}`;
  };
  const errors = verdicts.filter(({ outcome }) => outcome === 'error').length;
  return `| ${[name, failedOf(true), failedOf(false), errors, `${medianSeconds(verdicts).toFixed(1)} s`].join(' | ')} |`;
}

if (!values['no-peers']) await installPeers();
const rows: Judged[][] = [];
for (const release of releases) rows.push(await judge(release));
const columns = new Map(
  Object.keys(checkers).map((name, index) => [name, rows.flatMap((row) => row[index] ?? [])]),
);
if (!values['no-peers'])
  columns.set(
    ALL_PEERS,
    rows.map((row) => together(row.slice(Object.keys(OUR_CHECKERS).length))),
  );
const ours = columns.get('proofledger') ?? [];

console.log('| Checker | Caught | False alarms | No verdict | Median time |\n|---|---|---|---|---|');
for (const [name, verdicts] of columns) console.log(summary(name, verdicts));
const onNpm = ours.filter(({ release }) => release.host === undefined);
if (onNpm.length < ours.length) console.log(summary('proofledger, on the rows with no host', onNpm));
const named = ours.filter(({ release, codes = [] }) => release.isBroken && namesTheFault(release, codes));
console.log(`\nCatches with an error that names the labelled fault: ${named.length}.\n`);

console.log('| Median time of | Beside | Ratio | Target |\n|---|---|---|---|');
for (const [name, beside, most] of TARGETS) {
  const [first, second] = [columns.get(name), columns.get(beside)];
  if (!first || !second) continue;
  const ratio = medianSeconds(first) / medianSeconds(second);
  console.log(
    `| ${name} | ${beside} | ${ratio.toFixed(2)} | at most ${most}: ${ratio <= most ? 'met' : 'missed'} |`,
  );
  if (ratio > most) process.exitCode = 1;
}
