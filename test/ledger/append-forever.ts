// A writer for the crash tests: it appends until it is killed or the disk is full, and prints what was acknowledged.
import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { openWriter } from '../../src/ledger/writer.js';
import { loadSigner } from '../../src/ledger/signing/signer.js';
import { noteDraft } from '../support/ledgers.js';

try {
  const writer = await openWriter(process.argv[2], await loadSigner());
  for (let round = 0; ; round++) {
    const batch = randomUUID();
    const evidence = { output: await writer.store(batch) };
    const size = 1 + (round % 3);
    const entries = await writer.append(
      Array.from({ length: size }, (_, part) => noteDraft({ batch, size, part, evidence })),
    );
    writeSync(1, entries.map(({ index, id }) => `${index} ${id}\n`).join(''));
  }
} catch (error) {
  writeSync(2, `${error.code}: ${error.message} ${error.next}\n`);
  process.exitCode = 2;
}
