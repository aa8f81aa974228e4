// `npm test [-- FILTER...]`: builds, runs each tap file, and ends with the line "N passed, N failed".
// tap's own runner is not used: it preloads itself into every child process, which is a leak that the tests look for.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { node, root } from './toolchain.js';

const FILE_TIMEOUT_S = 1200;

node('scripts/build.js', '--tests');
const { Parser } = await import('tap-parser');
const { inParallel } = await import('../dist/src/core/parallel.js');

const filters = process.argv.slice(2);
const files = readdirSync(join(root, 'dist/test'), { recursive: true })
  .filter((file) => file.endsWith('.test.js'))
  .filter((file) => filters.length === 0 || filters.some((filter) => file.includes(filter)))
  .sort((a, b) => a.localeCompare(b));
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
console.log(`${counts.passed} passed, ${counts.failed} failed`);
process.exitCode = counts.failed === 0 && counts.passed > 0 ? 0 : 1;
