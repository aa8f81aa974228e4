import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../src/core/digest.js';
import { sealLine } from '../../src/ledger/chain.js';
import { recordFileName } from '../../src/ledger/layout.js';
import { addLeaf, rootOf } from '../../src/ledger/tree.js';
import { parseNote, signNote } from '../../src/ledger/signing/note.js';
import { signerOf } from '../../src/ledger/signing/signer.js';
import { tempFolder } from './world.js';

export const ARCHIVE = 'the bytes of an archive';
const RELEASE = {
  name: 'greet',
  version: '1.0.0',
  commit: null,
  dirty: null,
  source: 'folder',
  digest: sha256('tree'),
};
const SUBJECT = [{ name: 'greet@1.0.0', digest: { gitTree: RELEASE.digest, sha256: sha256(ARCHIVE) } }];

export const newSigner = () => signerOf(generateKeyPairSync('ed25519').privateKey);

export const trusting = (...signers) => ({ keys: signers.map(({ key }) => key.id), source: '--trust' });

/** Gives this process a home with no keys and no memory of any ledger, as on another machine. */
export function freshHome(t) {
  delete process.env.PROOFLEDGER_KEY;
  return (process.env.PROOFLEDGER_HOME = tempFolder(t));
}

/** A record of a type that proofledger does not know. */
export const noteDraft = (predicate = {}) => ({ type: 'note', subject: SUBJECT, predicate });

export function planDraft(results) {
  const predicate = {
    date: new Date().toISOString(),
    nonce: randomUUID(),
    proofledger: '0.0.0',
    subject: RELEASE,
    left_out: [],
    with: [],
    policy: { require: {}, waive: [] },
    environment: { os: 'linux', arch: 'x64', node: '20.19.0', isolation: 'process' },
    claims: results,
    results,
    evidence: {},
  };
  return { type: 'plan', subject: SUBJECT, predicate };
}

export function resultDraft(run, id, result = 'pass', more = {}) {
  const predicate = {
    release_or_commit: RELEASE,
    date: new Date().toISOString(),
    host_and_version: {
      name: 'npm',
      version: '11.0.0',
      node: '20.19.0',
      validators: {},
      with: [],
      setup: sha256('setup'),
    },
    model_if_relevant: null,
    environment_and_permissions: { os: 'linux', arch: 'x64', isolation: 'process', network: false, env: [] },
    case_id_or_command: { id, command: 'greet', digest: sha256(id) },
    expected_observation: ['exit 0'],
    observed_evidence: {
      checks: [
        { what: 'exit', expected: '0', observed: result === 'fail' ? '1' : '0', ok: result !== 'fail' },
      ],
      findings: [],
      findings_total: 0,
      errors_total: 0,
      output: [],
      duration_ms: 5,
    },
    result,
    untested_boundary: ['Other names.'],
    layer: 'behavior',
    kind: 'positive',
    run,
    trial: 1,
    ...more,
  };
  return { type: 'result', subject: SUBJECT, predicate };
}

/** Appends a plan, and then one file with a result for each of `{case id: outcome}`, each with its stdout. */
export async function appendRun(writer, outcomes) {
  const [plan] = await writer.append([planDraft(Object.keys(outcomes).length)]);
  const drafts = [];
  for (const [id, outcome] of Object.entries(outcomes)) {
    drafts.push(
      resultDraft(plan.id, id, outcome, { evidence: { stdout: await writer.store(`output of ${id}\n`) } }),
    );
  }
  return [plan, ...(await writer.append(drafts))];
}

export const fileAt = (dir, first) => join(dir, recordFileName(first));

/** The lines of a record file, the seal last. */
export const linesAt = (dir, first) => readFileSync(fileAt(dir, first), 'utf8').split('\n').slice(0, -1);

export function editLines(dir, first, edit) {
  writeFileSync(fileAt(dir, first), `${edit(linesAt(dir, first)).join('\n')}\n`);
}

/** The record lines of each file, without the seals. */
export function filesOf(dir) {
  const numbers = readdirSync(join(dir, 'records')).map((name) => Number.parseInt(name, 10));
  return numbers.sort((a, b) => a - b).map((first) => linesAt(dir, first).slice(0, -1));
}

/** What someone with a key can do by hand: keep the first files, then add any lines under seals that fit them. */
export function forge(dir, keptFiles, files, signer) {
  const { origin } = parseNote(JSON.parse(linesAt(dir, 0).at(-1)).checkpoint);
  const tree = { size: 0, frontier: [] };
  for (const line of filesOf(dir).slice(0, keptFiles).flat()) addLeaf(tree, Buffer.from(line));
  for (const name of readdirSync(join(dir, 'records'))) {
    if (Number.parseInt(name, 10) >= tree.size) rmSync(join(dir, 'records', name));
  }
  for (const lines of files) {
    const first = tree.size;
    for (const line of lines) addLeaf(tree, Buffer.from(line));
    const seal = sealLine(signNote({ origin, size: tree.size, root: rootOf(tree) }, signer));
    writeFileSync(fileAt(dir, first), `${[...lines, seal].join('\n')}\n`);
  }
}
