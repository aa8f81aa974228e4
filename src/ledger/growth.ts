import { resolve } from 'node:path';
import { ProofError } from '../core/errors.js';
import type { Digest } from '../core/generated/types.js';
import { parseJsonObject } from '../core/json.js';
import { readText } from '../core/read-text.js';
import { count, shellWord } from '../core/text.js';
import { type Checkpoint, parseCheckpoint } from './signing/note.js';
import type { LedgerFinding } from './entry.js';
import type { Head } from './head.js';

/** Reads a checkpoint that was kept: a signed note, or JSON with one under `checkpoint`. */
export async function readCheckpoint(file: string, cwd: string): Promise<Checkpoint> {
  const note = noteIn((await readText(resolve(cwd, file), file)).trim());
  const checkpoint = typeof note === 'string' ? parseCheckpoint(note) : undefined;
  if (checkpoint) return checkpoint;
  const next = "Give --since an export's checkpoint file, or the saved output of `proofledger audit --json`.";
  throw new ProofError('checkpoint-invalid', `${file} holds no checkpoint`, next);
}

/** `jq .checkpoint` leaves a JSON string, and a note that was pasted may be indented. */
function noteIn(text: string): unknown {
  const json = text.startsWith('"') ? `{"checkpoint":${text}}` : text;
  if (json.startsWith('{')) return parseJsonObject(json)?.['checkpoint'];
  return text
    .split('\n', 3)
    .map((line) => line.trim())
    .join('\n');
}

/** Whether the ledger only grew since a checkpoint that was kept. `roots` has its root at that size. */
export function checkSince(
  kept: Checkpoint,
  head: Head,
  roots: ReadonlyMap<number, Digest>,
): LedgerFinding[] {
  const size = count(kept.size, 'record');
  if (head.size > 0 && head.origin !== kept.origin) {
    const message = `the kept checkpoint is of the ledger ${kept.origin}, and this one is ${head.origin}`;
    return [{ code: 'ledger-replaced', message, index: 0 }];
  }
  if (head.size < kept.size) {
    const message = `the ledger was rolled back: the kept checkpoint has ${size}, and it has ${head.size}`;
    return [{ code: 'ledger-rolled-back', message, index: head.size }];
  }
  if (roots.get(kept.size) === kept.root) return [];
  return [
    {
      code: 'ledger-forked',
      message: `the ledger forked: its first ${size} are not those of the kept checkpoint`,
    },
  ];
}

/** The same question, of what this machine last saw in the folder. */
export function checkMemory(
  dir: string,
  seen: Checkpoint,
  head: Head,
  roots: ReadonlyMap<number, Digest>,
): LedgerFinding[] {
  const now: Record<string, string> = {
    'ledger-replaced': 'another ledger has taken their place',
    'ledger-rolled-back': head.size === 0 ? 'now they are gone' : `now it has ${head.size}`,
    'ledger-forked': 'now it has others in their place',
  };
  return checkSince(seen, head, roots).map((finding) => ({
    ...finding,
    message: `the ledger was rolled back: this machine saw ${count(seen.size, 'record')} in ${dir}, and ${now[finding.code]}`,
    next: `If you deleted or replaced it on purpose, run: proofledger audit --accept-rollback --ledger ${shellWord(dir)}`,
  }));
}
