const LF = 0x0a;
/** How much is kept of each end of a line that is past the limit. */
const END_BYTES = 4096;

export interface Line {
  /** Without the LF. Of a line that is past the limit, only its start and its end. */
  bytes: Buffer;
  /** The length of the whole line. */
  size: number;
}

/** Cuts a stream of bytes into lines, and holds no more than about `maxBytes` of one. */
export class LineSplitter {
  readonly #maxBytes: number;
  #parts: Buffer[] = [];
  /** The length so far of the line that has not ended yet. */
  pendingSize = 0;

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** The lines that end in this chunk. */
  *add(chunk: Buffer): Generator<Line> {
    let start = 0;
    for (let end; (end = chunk.indexOf(LF, start)) !== -1; start = end + 1) {
      this.#hold(chunk.subarray(start, end));
      yield this.take();
    }
    if (start < chunk.length) this.#hold(chunk.subarray(start));
  }

  /** Ends the pending line where it stands. */
  take(): Line {
    const [first, second] = this.#parts;
    const line = { bytes: first && !second ? first : Buffer.concat(this.#parts), size: this.pendingSize };
    this.#parts = [];
    this.pendingSize = 0;
    return line;
  }

  #hold(part: Buffer): void {
    this.#parts.push(part);
    this.pendingSize += part.length;
    if (this.pendingSize <= this.#maxBytes) return;
    const held = Buffer.concat(this.#parts);
    this.#parts = [held.subarray(0, END_BYTES), held.subarray(END_BYTES).subarray(-END_BYTES)];
  }
}
