import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { signBundle } from '../../src/publish/export/bundle.js';
import { parseKeys } from '../../src/ledger/signing/keys.js';
import { signerOf } from '../../src/ledger/signing/signer.js';
import { tempFolder, world } from './world.js';

export const BUNDLE = 'release.sigstore.json';
export const NO_PROXY = { no_proxy: '127.0.0.1', NO_PROXY: '127.0.0.1' };

export const CONFIG = {
  hosts: [
    {
      name: 'copy',
      install: 'mkdir -p "$PROOF_PREFIX/bin" && cp "$PROOF_SUBJECT/greet" "$PROOF_PREFIX/bin/"',
      list: 'test -x "$PROOF_PREFIX/bin/greet"',
      invoke: 'greet you',
      remove: 'rm "$PROOF_PREFIX/bin/greet"',
    },
  ],
};

export const caseOf = (id, run, more = {}) => ({
  id,
  kind: 'positive',
  run,
  untested: 'Other names.',
  ...more,
});

export const CASES = [
  caseOf('by-name', 'greet Ada', { expect: { stdout: { equals: 'Hello, Ada' } } }),
  caseOf('no-name', 'greet', { kind: 'negative', expect: { exit: 2 } }),
];

export const GREET = {
  greet: '#!/bin/sh\n[ -n "$1" ] || exit 2\necho "Hello, $1"\n',
  'README.md': '# greet\n',
  LICENSE: 'MIT\n',
  'proof.yaml': CONFIG,
  'cases/greeting.yaml': { cases: CASES },
};

/** Someone who has run a small release's cases. `exportTo(name)` resolves to the export's path. */
export async function publisher(t, files = {}, runOptions = {}) {
  const user = world(t, { ...GREET, ...files });
  const ran = await user.cli(['run', '--json'], runOptions);
  if (ran.code === 2) throw new Error(ran.stderr);
  const signer = signerAt(user);
  async function exportTo(name, ...flags) {
    const { code, stderr } = await user.cli(['export', '--out', join(user.root, name), ...flags]);
    if (code !== 0) throw new Error(stderr);
    return join(user.root, name);
  }
  return { ...user, ran: ran.json, signer, key: signer.key.id, exportTo };
}

export function signerAt({ home }, name = 'default') {
  return signerOf(parseKeys(readFileSync(join(home, `keys/${name}.pem`), 'utf8'), name)[0]);
}

export function copyOf(t, folder) {
  const copy = join(tempFolder(t), 'proof');
  cpSync(folder, copy, { recursive: true });
  return copy;
}

export function statementIn(folder, name = BUNDLE) {
  const { dsseEnvelope } = JSON.parse(readFileSync(join(folder, name), 'utf8'));
  return JSON.parse(Buffer.from(dsseEnvelope.payload, 'base64').toString());
}

/** What someone with a key can do by hand: change the statement, and sign it again. */
export function signAgain(folder, signer, change) {
  const statement = statementIn(folder);
  change(statement.predicate.proofledger, statement.predicate, statement);
  writeFileSync(join(folder, BUNDLE), signBundle(statement, signer));
}

export const answersOf = ({ ok, intact, trusted, supported }) => ({ ok, intact, trusted, supported });
export const codesOf = ({ findings }) => [...new Set(findings.map(({ code }) => code))];
