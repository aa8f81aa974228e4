import { advance, inTurn } from './cursor.js';
import type { Entry } from './entry.js';
import type { Memory } from './memory.js';
import { pinnedBy, type Reading, readingOf, type ReadOptions, verifyAll } from './read.js';

export interface FoldOptions<State> extends Pick<ReadOptions, 'trust' | 'keep'> {
  start(): State;
  /** Gets each record once, in order. It may change the state in place and return it. */
  step(state: State, entry: Entry): State;
}

export interface Folded<State> {
  /** The starting state, when the reading is not intact. */
  state: State;
  reading: Reading;
}

/** A state that follows a ledger. */
export interface Fold<State> {
  /** Reads only what is new. With `all`, it starts over, and so also notices an edit to an old file. */
  read(options?: { all?: boolean }): Promise<Folded<State>>;
}

export function foldLedger<State>(dir: string, options: FoldOptions<State>): Fold<State> {
  const { trust, keep } = options;
  const queue = inTurn();
  let known: { state: State; position: Memory } | undefined;

  async function read(all: boolean): Promise<Folded<State>> {
    const before = all ? undefined : known;
    known = undefined;
    // Records wait here until they are verified, so that `step` never sees a forged one.
    let entries: Entry[] = [];
    const visit = (entry: Entry): void => void entries.push(entry);
    let position = before && (await advance(dir, before.position, { pinned: pinnedBy(trust), keep, visit }));
    let state = before && position ? before.state : options.start();
    if (!position) {
      entries = [];
      const { findings, ...whole } = await verifyAll(dir, { trust, keep, visit });
      if (findings.length > 0) return { state, reading: readingOf(whole.head, findings, trust) };
      position = whole;
    }
    for (const entry of entries) state = options.step(state, entry);
    if (position.head.size > 0) known = { state, position };
    return { state, reading: readingOf(position.head, [], trust) };
  }

  return { read: ({ all = false } = {}) => queue(() => read(all)) };
}
