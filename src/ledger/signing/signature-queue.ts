import { verify } from 'node:crypto';
import type { PublicKey } from './keys.js';

export interface SignedData {
  data: Buffer;
  signature: Buffer;
  key: PublicKey;
}

/** Enough to keep every core busy, and few enough to take little memory. */
const BACKLOG = 512;
/** Waking the pool for one check costs about as much as the check. */
const BATCH = 64;

/** Checks signatures on Node's thread pool, while the caller reads on. */
export class SignatureQueue {
  #pending = 0;
  readonly #batch: [SignedData, () => void][] = [];
  #waiter: { until: number; resume: () => void } | undefined;

  check(signed: SignedData, onInvalid: () => void): void {
    this.#pending++;
    if (this.#batch.push([signed, onInvalid]) === BATCH) this.#handOver();
  }

  get isFull(): boolean {
    return this.#pending >= BACKLOG;
  }

  untilRoom(): Promise<void> {
    return this.#until(BACKLOG / 2);
  }

  untilDone(): Promise<void> {
    return this.#until(0);
  }

  #handOver(): void {
    for (const [{ data, signature, key }, onInvalid] of this.#batch.splice(0)) {
      verify(null, data, key.object, signature, (error, valid) => {
        if (error || !valid) onInvalid();
        if (--this.#pending === this.#waiter?.until) this.#waiter.resume();
      });
    }
  }

  async #until(until: number): Promise<void> {
    this.#handOver();
    if (this.#pending <= until) return;
    await new Promise<void>((resume) => (this.#waiter = { until, resume }));
    this.#waiter = undefined;
  }
}
