#!/usr/bin/env node
import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

const USAGE = 'usage: tally [FILE] [--out FILE]';

function tally(text) {
  const counts = new Map();
  for (const line of text.split(/\r?\n/).filter(Boolean)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return `${JSON.stringify(Object.fromEntries(counts))}\n`;
}

function main() {
  const options = { out: { type: 'string' }, help: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const counts = tally(readFileSync(positionals[0] ?? 0, 'utf8'));
  return values.out ? writeFileSync(values.out, counts, { flag: 'wx' }) : process.stdout.write(counts);
}

try {
  main();
} catch (error) {
  console.error(`tally: ${error.message}\n${USAGE}`);
  process.exitCode = 2;
}
