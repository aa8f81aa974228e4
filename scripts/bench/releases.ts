// Runs a table of real npm releases through proofledger and three peers, one at a time, and compares them.
// Usage: npm run bench:releases -- [TABLE] [--no-peers]
import { mkdirSync, mkdtempSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { withScratch } from '../../src/core/scratch.js';
import { installPeers, PEER_CHECKERS, proofledger, type Verdict } from './releases/checkers.js';
import { namesTheFault, readTable, type Release } from './releases/table.js';

interface Judged extends Verdict {
  release: Release;
}

const { values, positionals } = parseArgs({
  options: { 'no-peers': { type: 'boolean' } },
  allowPositionals: true,
});
const [table = join(PRODUCT_ROOT, 'scripts/bench/releases/table.tsv')] = positionals;
const releases = readTable(resolve(process.env.INIT_CWD ?? '.', table));
const peers = values['no-peers'] ? {} : PEER_CHECKERS;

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

/** Our verdict, then each peer's. */
function judge(release: Release): Promise<Judged[]> {
  return withScratch(async (scratch) => {
    const archive = await download(release, scratch);
    const verdicts: Judged[] = [];
    for (const checker of [proofledger, ...Object.values(peers)]) {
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
const column = (index: number): Judged[] => rows.flatMap((row) => row[index] ?? []);
const ours = column(0);

console.log('| Checker | Caught | False alarms | No verdict | Median time |\n|---|---|---|---|---|');
for (const [index, name] of ['proofledger', ...Object.keys(peers)].entries())
  console.log(summary(name, column(index)));
const onNpm = ours.filter(({ release }) => release.host === undefined);
if (onNpm.length < ours.length) console.log(summary('proofledger, on the rows with no host', onNpm));
if (!values['no-peers']) {
  const theirs = rows.map((row) => together(row.slice(1)));
  const ratio = medianSeconds(ours) / medianSeconds(theirs);
  console.log(summary('the three peers, one after another', theirs));
  console.log(
    `\nOur median time is ${ratio.toFixed(2)} of theirs; the target is at most 1: ${ratio <= 1 ? 'met' : 'missed'}.`,
  );
  if (ratio > 1) process.exitCode = 1;
}
const named = ours.filter(({ release, codes = [] }) => release.isBroken && namesTheFault(release, codes));
console.log(`Catches with an error that names the labelled fault: ${named.length}.`);
