import { createHash, type Hash } from 'node:crypto';
import { LIMITS } from '../limits.js';
import type { Output } from '../observation.js';

const KEPT_AT_EACH_END = LIMITS.outputBytes / 8;

/** Collects a stream in bounded memory. Past the limit it keeps the start, the end and a digest of the whole. */
export class Capture {
  #chunks: Buffer[] = [];
  #held = 0;
  #bytes = 0;
  #overflow: { start: Buffer; hash: Hash } | undefined;

  add(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#held += chunk.length;
    this.#bytes += chunk.length;
    if (this.#overflow) {
      this.#overflow.hash.update(chunk);
      if (this.#held > 2 * KEPT_AT_EACH_END) this.#keepEnd();
    } else if (this.#bytes > LIMITS.outputBytes) {
      const all = Buffer.concat(this.#chunks);
      const start = Buffer.from(all.subarray(0, KEPT_AT_EACH_END));
      this.#overflow = { start, hash: createHash('sha256').update(all) };
    }
  }

  finish(): Output {
    const held = Buffer.concat(this.#chunks);
    if (!this.#overflow) return { text: held.toString(), bytes: this.#bytes };
    const text = `${this.#overflow.start.toString()}\n[...]\n${held.subarray(-KEPT_AT_EACH_END).toString()}`;
    return { text, bytes: this.#bytes, overflow: this.#overflow.hash.digest('hex') };
  }

  #keepEnd(): void {
    for (
      let [first] = this.#chunks;
      first && this.#held - first.length >= KEPT_AT_EACH_END;
      [first] = this.#chunks
    ) {
      this.#held -= first.length;
      this.#chunks.shift();
    }
  }
}
