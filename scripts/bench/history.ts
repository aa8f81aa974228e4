import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../src/core/digest.js';
import type { Entry } from '../../src/ledger/entry.js';
import { readLedger } from '../../src/ledger/read.js';
import { openWriter } from '../../src/ledger/writer.js';
import { statementSubject } from '../../src/ledger/records/statement.js';
import { loadSigner } from '../../src/ledger/signing/signer.js';
import type { Release } from '../../src/core/generated/types.js';
import type { Bench } from './bench.js';
import { greetProject, timeRun } from './greet.js';

/** A real run appends its results by the second, which comes to about so many a file. */
const RESULTS_IN_A_FILE = 50;

export interface ProvedProject {
  project: string;
  archive: string;
  ledger: string;
}

/** A project, and a ledger with its one real run. */
export function provedProject(bench: Bench): ProvedProject {
  return bench.once('proved', () => {
    const project = greetProject(bench, 86);
    const [archive, ledger] = [join(bench.root, 'release.tgz'), join(bench.root, 'one-run')];
    bench.proofledger(['pack', '--out', archive], project);
    timeRun(bench, project, archive, '--ledger', ledger);
    return { project, archive, ledger };
  });
}

/** That ledger, grown to a size with the same run over again, each time for another version of the package. */
export function ledgerOf(bench: Bench, size: number): Promise<string> {
  return bench.once(`ledger ${size}`, async () => {
    const dir = join(bench.root, `ledger-${size}`);
    cpSync(provedProject(bench).ledger, dir, { recursive: true });
    const records: Entry[] = [];
    await readLedger(dir, { trust: 'anyone', visit: (entry) => records.push(entry) });
    const [, plan, ...results] = records as [Entry, Entry, ...Entry[]];
    const writer = await openWriter(dir, await loadSigner());
    for (let patch = 0; writer.head.size < size; patch++) {
      const release = {
        ...(plan.predicate['subject'] as Release),
        version: `0.0.${patch}`,
        digest: sha256(`${patch}`),
      };
      const subject = statementSubject(release, release.digest);
      const [run] = await writer.append([
        { type: 'plan', subject, predicate: { ...plan.predicate, subject: release } },
      ]);
      const drafts = results.slice(0, size - writer.head.size).map(({ type, predicate }) => ({
        type,
        subject,
        predicate: { ...predicate, release_or_commit: release, run: run?.id },
      }));
      while (drafts.length > 0) await writer.append(drafts.splice(0, RESULTS_IN_A_FILE));
    }
    return dir;
  });
}
