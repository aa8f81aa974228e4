// `npm test [-- [--slow | --all] FILTER...]`: builds, runs tap files, and ends with the line "N passed, N failed".
// It runs the quick files, or with --slow those named *.slow.test.ts, or with --all both.
// tap's own runner is not used: it preloads itself into every child process, which is a leak that the tests look for.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { node, root } from './toolchain.js';

const FILE_TIMEOUT_S = 1200;
/** Files whose path holds one of these take longest. They start first, so that no core idles at the end. */
const LONGEST = [
  'docs/blocks',
  'agents/host/',
  'action/',
  'examples.',
  'install.',
  'run/release.',
  'tamper.',
];

const { values: flags, positionals: filters } = parseArgs({
  options: { slow: { type: 'boolean', default: false }, all: { type: 'boolean', default: false } },
  allowPositionals: true,
});

node('scripts/build.js', '--tests');
const { Parser } = await import('tap-parser');
const { inParallel } = await import('../dist/src/core/parallel.js');

const isSlow = (file) => file.endsWith('.slow.test.js');
const isLong = (file) => LONGEST.some((part) => file.includes(part));
const matching = readdirSync(join(root, 'dist/test'), { recursive: true })
  .filter((file) => file.endsWith('.test.js'))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)));
const files = matching
  .filter((file) => flags.all || isSlow(file) === flags.slow)
  .sort((a, b) => isLong(b) - isLong(a) || a.localeCompare(b));
const counts = { passed: 0, failed: 0 };

async function runFile(file) {
  const started = performance.now();
  const env = { ...process.env, TAP_TIMEOUT: String(FILE_TIMEOUT_S) };
  const child = spawn(process.execPath, [join('dist/test', file)], {
    cwd: root,
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, 'close'),
  ]);
  const results = [];
  const parser = new Parser().on('result', (result) => results.push(result));
  parser.end(stdout);

  const failures = results.filter(({ ok }) => !ok).length;
  const isOk = status === 0 && parser.ok && failures === 0;
  counts.passed += results.filter(({ ok, skip }) => ok && !skip).length;
  // A file can die without a failed assertion.
  counts.failed += isOk ? 0 : Math.max(failures, 1);
  console.log(
    `${isOk ? 'ok    ' : 'NOT OK'} ${file} (${((performance.now() - started) / 1000).toFixed(1)} s)`,
  );
  for (const { skip, fullname } of results) if (skip) console.log(`  skipped: ${fullname}: ${skip}`);
  if (!isOk) console.log(stdout.replaceAll(/^\s*ok \d+.*\n/gm, '') + stderr);
}

await inParallel(files, availableParallelism(), runFile);
if (files.length < matching.length) {
  const [kind, command] = flags.slow ? ['quick', 'npm test'] : ['slow', 'npm run test:slow'];
  console.log(`Files left out as ${kind}: ${matching.length - files.length}. \`${command}\` runs them.`);
}
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed === 0 && counts.passed > 0 ? 0 : 1;
