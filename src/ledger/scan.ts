import type { Digest } from '../core/generated/types.js';
import { SignatureQueue } from './signing/signature-queue.js';
import { type ChainOptions, type Deferred, FileChain } from './chain.js';
import type { Entry, LedgerFinding } from './entry.js';
import { type Line, readLines } from './files.js';
import type { Head } from './head.js';
import { type Listing, recordFileName } from './layout.js';
import { rootOf } from './tree.js';

export interface ScanOptions extends Pick<ChainOptions, 'pinned' | 'keep'> {
  visit?: ((entry: Entry, line: Buffer) => void) | undefined;
  /** Taken before the scan starts. Without it, the scan only follows the files that come next. */
  listing?: Listing;
  /** The sizes at which to note the tree's root. */
  rootsAt?: readonly number[];
}

export interface Scanned {
  findings: LedgerFinding[];
  roots: Map<number, Digest>;
}

/** Past this many, more findings say nothing new. */
export const MAX_FINDINGS = 100;
const SEAL_START = [...Buffer.from('{"checkpoint"')];

const isSeal = (line: Buffer): boolean => SEAL_START.every((byte, place) => line[place] === byte);

/** Verifies the files that follow `head`, and moves it past them. After a finding, the head is of no further use. */
export function scan(dir: string, head: Head, options: ScanOptions): Promise<Scanned> {
  return new Scan(dir, head, options).run();
}

class Scan {
  readonly #dir: string;
  readonly #head: Head;
  readonly #options: ScanOptions;
  readonly #chainOptions: ChainOptions;
  readonly #signatures = new SignatureQueue();
  readonly #findings: LedgerFinding[] = [];
  readonly #roots = new Map<number, Digest>();
  readonly #deferred = new Map<string, { open: Deferred['open']; line: Buffer }>();
  /** False once the tree has parted from the seals, so that one fault is not reported at every later file. */
  #inStep = true;

  constructor(dir: string, head: Head, options: ScanOptions) {
    this.#dir = dir;
    this.#head = head;
    this.#options = options;
    this.#chainOptions = {
      pinned: options.pinned,
      keep: options.keep,
      check: (signed, onInvalid) => this.#signatures.check(signed, onInvalid),
      report: (finding) => this.#report(finding),
    };
  }

  async run(): Promise<Scanned> {
    const { numbers = [], strays = [] } = this.#options.listing ?? {};
    for (const name of strays)
      this.#report({ code: 'file-stray', message: `records/${name} is not a file of this ledger` });

    // Files are followed by number, since a listing that is made during appends can miss some.
    let last = this.#head.last?.first ?? -1;
    const unread = numbers.filter((first) => first > last).reverse();
    for (let next = this.#head.size; ;) {
      while ((unread.at(-1) ?? Infinity) <= last) unread.pop();
      const listed = unread.at(-1);
      let first = Math.min(next, listed ?? next);
      let lines = readLines(`${this.#dir}/${recordFileName(first)}`);
      if (!lines && listed !== undefined)
        lines = readLines(`${this.#dir}/${recordFileName((first = listed))}`) ?? [];
      if (!lines) break;
      if (first !== next) this.#misplaced(first, next);
      next = first + Math.max(1, await this.#file(first, lines));
      last = first;
    }
    for (const { open, line } of this.#deferred.values()) this.#visit(open(), line);
    await this.#signatures.untilDone();
    return { findings: this.#findings.sort((a, b) => (a.index ?? -1) - (b.index ?? -1)), roots: this.#roots };
  }

  /** Resolves to the number of records in the file. */
  async #file(first: number, lines: Iterable<Line>): Promise<number> {
    const chain = new FileChain(this.#head, first, this.#chainOptions);
    let records = 0;
    let fault: string | undefined = 'has no seal';
    for (const line of lines) {
      if (fault === undefined) fault = 'goes on after its seal';
      else if (line === 'unended') fault = 'is cut short';
      else if (line === 'too-long') fault = `has a line that is too long, line ${records + 1}`;
      else if (isSeal(line)) {
        if (!chain.addSeal(line, this.#inStep)) this.#inStep = false;
        fault = undefined;
        continue;
      } else {
        records++;
        this.#record(chain, line);
        if (this.#signatures.isFull) await this.#signatures.untilRoom();
        continue;
      }
      break;
    }
    if (fault)
      this.#part({ code: 'file-malformed', message: `${recordFileName(first)} ${fault}`, index: first });
    return records;
  }

  #record(chain: FileChain, line: Buffer): void {
    const record = chain.addRecord(line);
    if (this.#options.rootsAt?.includes(this.#head.size))
      this.#roots.set(this.#head.size, rootOf(this.#head));
    if (record && 'latestOf' in record) this.#deferred.set(record.latestOf, { open: record.open, line });
    else this.#visit(record, line);
  }

  #visit(entry: Entry | undefined, line: Buffer): void {
    if (entry) this.#options.visit?.(entry, line);
  }

  #misplaced(first: number, expected: number): void {
    if (!this.#inStep) return;
    const message =
      first > expected
        ? `${recordFileName(expected)} is missing: the next file is ${recordFileName(first)}`
        : `${recordFileName(first)} overlaps the file before it`;
    this.#part({
      code: first > expected ? 'file-missing' : 'file-stray',
      message,
      index: Math.min(first, expected),
    });
  }

  #part(finding: LedgerFinding): void {
    this.#inStep = false;
    this.#report(finding);
  }

  #report(finding: LedgerFinding): void {
    if (this.#findings.length < MAX_FINDINGS) this.#findings.push(finding);
  }
}
