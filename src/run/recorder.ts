import { inParallel } from '../core/parallel.js';
import type { Resource } from '../ledger/entry.js';
import type { Writer } from '../ledger/writer.js';
import type { Recordable } from './result.js';

const BATCH_MS = 1000;
const STORES_AT_ONCE = 8;
/** Output that waits for its batch is held in memory. */
const BATCH_CHARACTERS = 16_000_000;

/** Appends results as they finish, batched by the second. */
export class Recorder {
  readonly #writer: Writer;
  readonly #subject: readonly Resource[];
  #batch: Recordable[] = [];
  #characters = 0;
  #timer: NodeJS.Timeout | undefined;
  #written: Promise<void> = Promise.resolve();
  #hasFailed = false;

  constructor(writer: Writer, subject: readonly Resource[]) {
    this.#writer = writer;
    this.#subject = subject;
  }

  /** Rejects once an append has failed, so that a run does not go on with nowhere to write. */
  async add(recordable: Recordable): Promise<void> {
    this.#batch.push(recordable);
    for (const text of Object.values(recordable.texts)) this.#characters += text.length;
    if (this.#hasFailed || this.#characters > BATCH_CHARACTERS) return this.flush();
    this.#timer ??= setTimeout(() => void this.flush().catch(() => (this.#hasFailed = true)), BATCH_MS);
  }

  /** Resolves when everything that was added is on disk. */
  flush(): Promise<void> {
    const batch = this.#batch;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#batch = [];
    this.#characters = 0;
    return (this.#written = this.#written.then(() => this.#append(batch)));
  }

  // A record never names evidence that is not yet on disk.
  async #append(batch: readonly Recordable[]): Promise<void> {
    if (batch.length === 0) return;
    const texts = new Set(batch.flatMap(({ texts: own }) => Object.values(own)));
    await inParallel([...texts], STORES_AT_ONCE, (text) => this.#writer.store(text));
    await this.#writer.append(
      batch.map(({ result }) => ({ type: 'result', subject: this.#subject, predicate: result })),
    );
  }
}
