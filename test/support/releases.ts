import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { needs } from './needs.js';
import { family } from './results.js';

/** Both isolation levels, each with the options of a test that runs at it. */
export const LEVELS = [
  ['bubblewrap', needs('bwrap')],
  ['process', {}],
] as const;

/** A small npm package with a library and a command. */
export function greet(manifest = {}, files = {}) {
  return {
    'package.json': {
      name: 'greet',
      version: '1.0.0',
      main: 'index.js',
      bin: { greet: 'cli.js' },
      ...manifest,
    },
    'index.js': 'exports.greet = (name) => `Hello, ${name}`;\n',
    'cli.js': `#!/usr/bin/env node
const [name] = process.argv.slice(2);
if (name) console.log(require('./index.js').greet(name));
else console.error('usage: greet NAME'), (process.exitCode = 2);
`,
    'README.md': '# greet\n',
    LICENSE: 'MIT\n',
    ...files,
  };
}

/** A release that is a plain tree, whose cases need no install. */
export function notes(files = {}) {
  return { 'notes.txt': 'First draft.\n', 'proof.yaml': 'require: { layers: [package] }\n', ...files };
}

/** A case file, from cases by id. */
export function caseFile(cases) {
  return stringify(family(cases));
}

export const GREETING = caseFile({
  'by-name': { run: 'greet Ada', expect: { stdout: { equals: 'Hello, Ada' } } },
  'no-name': { kind: 'negative', run: 'greet', expect: { exit: 2, stderr: { matches: '^usage:' } } },
});

/** A run's results as `{id: 'pass' | 'fail' | the reason that it is partial}`. */
export function outcomes({ records }) {
  return Object.fromEntries(
    records.map((record) => [record.case_id_or_command.id, record.reason ?? record.result]),
  );
}

export function recordOf({ records }, id) {
  return records.find((record) => record.case_id_or_command.id === id);
}

export function claimOf({ claims }, id) {
  return claims.find((claim) => claim.id === id);
}

function filesBelow(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Every stored byte, with each record's payload decoded too. */
export function storedText(ledger) {
  const text = filesBelow(ledger)
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
  const payloads = [...text.matchAll(/"payload":"([^"]+)"/g)].map(([, payload]) =>
    Buffer.from(payload, 'base64'),
  );
  return [text, ...payloads].join('\n');
}
