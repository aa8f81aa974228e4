#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import { greet } from '../lib/greet.js';

const USAGE = 'usage: greet NAME | greet --from FILE';
const [first, file] = process.argv.slice(2);

if (first === '--help') {
  console.log(USAGE);
} else if (first === '--from' && file) {
  for (const name of readFileSync(file, 'utf8').trim().split('\n')) console.log(greet(name));
} else if (first && !first.startsWith('-')) {
  console.log(greet(first));
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
