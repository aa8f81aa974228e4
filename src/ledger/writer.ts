import { randomBytes } from 'node:crypto';
import { join, resolve } from 'node:path';
import { sha256 } from '../core/digest.js';
import { ProofError } from '../core/errors.js';
import type { Digest, Role } from '../core/generated/types.js';
import { writeOnce } from '../core/write-once.js';
import { signNote } from './signing/note.js';
import type { Signer } from './signing/signer.js';
import { FileChain, sealLine } from './chain.js';
import { advance, inTurn } from './cursor.js';
import type { Draft, Entry } from './entry.js';
import { storeEvidence } from './evidence.js';
import type { Fold } from './fold.js';
import { prepareFolder, writingTo } from './folder.js';
import { type Head, memberOf } from './head.js';
import { listingStamp, recordFileName } from './layout.js';
import { type Memory, recall, remember, tailOf } from './memory.js';
import { keyResource, ownDraft } from './own-records.js';
import { damageError, type Reading, verifyAll } from './read.js';
import { signDraft } from './statement.js';
import { rootOf } from './tree.js';

/** A draft to sign, or a line that a merge takes in as it is. */
export type Item = Draft | Buffer;

const LF = Buffer.from('\n');

/** Opens a ledger for one key, and makes it if it is new. It rejects now if an append could not succeed. */
export async function openWriter(folder: string, signer: Signer): Promise<Writer> {
  const dir = resolve(folder);
  const position = await catchUp(dir, recall(dir), signer);
  const writer = new Writer(dir, signer, position);
  if (position.head.size > 0) roleIn(dir, position.head, signer);
  await writingTo(dir, () => prepareFolder(dir, position.head.size === 0));
  if (position.head.size === 0) {
    const { id, pem } = signer.key;
    const place = { origin: `proofledger/${randomBytes(16).toString('hex')}`, size: 0 };
    const genesis = ownDraft(place, 'genesis', keyResource(signer.key), { key: { id, pem } });
    await writer.appendWith(({ size }) => (size === 0 ? [genesis] : []));
  }
  return writer;
}

export class Writer {
  readonly dir: string;
  readonly signer: Signer;
  readonly #queue = inTurn();
  #position: Memory;

  constructor(dir: string, signer: Signer, position: Memory) {
    this.dir = dir;
    this.signer = signer;
    this.#position = position;
  }

  /** As of the last look at the ledger. */
  get head(): Head {
    return this.#position.head;
  }

  /** This key's role, as of the last look at the ledger. */
  get role(): Role {
    return roleIn(this.dir, this.head, this.signer);
  }

  /** Stores an evidence file, unless it was withheld. Call it before appending the record that names the file. */
  async store(bytes: Uint8Array | string): Promise<Digest> {
    const digest = sha256(bytes);
    if (!this.head.withheld[digest]) await writingTo(this.dir, () => storeEvidence(this.dir, digest, bytes));
    return digest;
  }

  /** Appends all of the drafts or none, in the order of the calls. They are on disk when it resolves. */
  async append(drafts: readonly Draft[]): Promise<Entry[]> {
    const lines = drafts.map((draft) => signDraft(draft, this.signer));
    return this.appendWith(() => lines);
  }

  /** Compare-and-append: `decide` sees the state of every record so far, and is asked again if another writer won. */
  async appendIf<State>(
    fold: Fold<State>,
    decide: (state: State, reading: Reading) => readonly Item[] | Promise<readonly Item[]>,
  ): Promise<Entry[]> {
    for (;;) {
      const { state, reading } = await fold.read();
      if (!reading.intact) throw damageError(this.dir, reading.findings);
      const items = await decide(state, reading);
      if (items.length === 0) return [];
      const entries = await this.appendWith(({ last }) => (last?.note === reading.checkpoint ? items : []));
      if (entries.length > 0) return entries;
    }
  }

  /** The same, for a decision that needs only the ledger's head. */
  appendWith(decide: (head: Head) => readonly Item[]): Promise<Entry[]> {
    return this.#queue(async () => {
      for (;;) {
        const { head } = (this.#position = await catchUp(this.dir, this.#position, this.signer));
        if (head.size > 0) roleIn(this.dir, head, this.signer);
        const items = decide(head);
        const entries =
          items.length === 0 ? [] : await writingTo(this.dir, () => this.#tryAppend(head, items));
        if (entries) return entries;
      }
    });
  }

  /** Resolves to undefined when another writer took the number first. */
  async #tryAppend(before: Head, items: readonly Item[]): Promise<Entry[] | undefined> {
    const { dir, signer } = this;
    const lines = items.map((item) => (Buffer.isBuffer(item) ? item : signDraft(item, signer)));
    const head = structuredClone(before);
    const { entries, seal } = sealLines(head, lines, signer);
    const path = join(dir, recordFileName(before.size));
    if (!(await writeOnce(path, joinLines([...lines, seal]), { tmp: join(dir, 'tmp') }))) return undefined;
    this.#position = { head, tail: tailOf(dir, head), stamp: listingStamp(dir) };
    remember(dir, this.#position);
    return entries;
  }
}

async function catchUp(dir: string, from: Memory | undefined, signer: Signer): Promise<Memory> {
  const position = from && (await advance(dir, from, { pinned: new Set([signer.key.id]) }));
  if (position) return position;
  const since = from?.head.last && {
    origin: from.head.origin,
    size: from.head.size,
    root: rootOf(from.head),
  };
  const { findings, ...whole } = await verifyAll(dir, { trust: 'anyone', since });
  if (findings.length > 0)
    throw damageError(
      dir,
      findings.toSorted((a, b) => Number(!a.next) - Number(!b.next)),
    );
  return whole;
}

/** Puts the lines through the reader's own rules, so that a writer cannot damage a ledger. */
function sealLines(head: Head, lines: readonly Buffer[], signer: Signer): { entries: Entry[]; seal: Buffer } {
  const chain = new FileChain(head, head.size, {
    pinned: new Set([signer.key.id]),
    check() {},
    report({ code, message }) {
      throw new ProofError(code, `cannot append: ${message}`, 'Nothing was appended.');
    },
  });
  const entries = lines.map((line) => chain.addRecord(line) as Entry);
  const seal = Buffer.from(
    sealLine(signNote({ origin: head.origin, size: head.size, root: rootOf(head) }, signer)),
  );
  chain.addSeal(seal, false);
  return { entries, seal };
}

/** In pieces, so that a large merge is not held twice. */
function* joinLines(lines: readonly Buffer[]): Generator<Buffer> {
  for (let start = 0; start < lines.length; start += 1000) {
    yield Buffer.concat(lines.slice(start, start + 1000).flatMap((line) => [line, LF]));
  }
}

function roleIn(dir: string, head: Head, { key }: Signer): Role {
  const member = memberOf(head, key.id);
  if (member?.status === 'admitted') return member.role;
  throw new ProofError(
    'key-not-admitted',
    `your key ${key.id} ${member?.status === 'retired' ? 'was retired from' : 'is not admitted to'} the ledger ${dir}`,
    'Send the output of `proofledger key show` to its owner and ask for `proofledger key add`, or use --ledger DIR for a ledger of your own.',
  );
}
