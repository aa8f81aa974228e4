import { hash } from 'node:crypto';
import type { Merge, Role } from '../core/generated/types.js';
import { parseJsonObject } from '../core/json.js';
import { type Envelope, parseEnvelope, signedBytes } from './signing/envelope.js';
import { keyFromInfo } from './signing/keys.js';
import { keyHint, parseCheckpoint, parseNote } from './signing/note.js';
import type { SignedData } from './signing/signature-queue.js';
import type { Entry, LedgerFinding } from './entry.js';
import { type Head, type Member, memberOf } from './head.js';
import { recordFileName } from './layout.js';
import { applyMergedRecord, applyOwnRecord, foundingKey, isOwnType } from './own-records.js';
import { leadingType, parseStatement } from './statement.js';
import { addLeaf, rootOf } from './tree.js';

/** Whether a record is wanted. Of those with the same `latestOf`, only the last one is. */
export type Wanted = boolean | { latestOf: string };

/** A record that is opened later, unless another takes its place first. */
export interface Deferred {
  latestOf: string;
  open: () => Entry | undefined;
}

export interface ChainOptions {
  /** The fingerprints that are pinned. */
  pinned: Pick<ReadonlySet<string>, 'has'>;
  /** Decides by a record's type and its statement's JSON. Default: all are wanted. */
  keep?: ((type: string, json: string) => Wanted) | undefined;
  /** Has a signature checked, now or later. */
  check(signed: SignedData, onInvalid: () => void): void;
  report(finding: LedgerFinding): void;
}

/** The key that signed a line, and the merge that brought the line in, if any. */
interface Authority {
  member: Member;
  merged?: Entry['merged'];
}

const ROLES: readonly Role[] = ['worker', 'reviewer', 'owner'];

/** The rules for one file of records. It takes the file's lines in order, moves the head on, and does no I/O. */
export class FileChain {
  readonly #head: Head;
  readonly #options: ChainOptions;
  readonly #first: number;
  #lines = 0;
  /** The key of the file's first line, with the role that it had before this file. */
  #sealer: Member | undefined;
  /** The merge whose lines are being read. */
  #merge: (Merge & { taken: number }) | undefined;

  constructor(head: Head, first: number, options: ChainOptions) {
    this.#head = head;
    this.#first = first;
    this.#options = options;
  }

  /** Gives the record, unless it is faulty or not wanted. */
  addRecord(line: Buffer): Entry | Deferred | undefined {
    const index = this.#first + this.#lines++;
    addLeaf(this.#head, line);
    const envelope = parseEnvelope(line.toString('latin1'));
    if (!envelope) return this.#fault('record-malformed', index, 'is not a DSSE envelope');
    if (index === 0) this.#found(envelope);
    const authority = this.#merge
      ? this.#mergedAuthority(this.#merge, envelope, index)
      : this.#authority(envelope, index);
    const wanted = authority && this.#wanted(envelope);
    if (!wanted) return undefined;
    const open = (): Entry | undefined => this.#open(envelope, index, authority);
    return wanted === true ? open() : { latestOf: wanted.latestOf, open };
  }

  /** `compareRoot` is false once an earlier fault has made every later root differ. Returns whether the root held. */
  addSeal(line: Buffer, compareRoot: boolean): boolean {
    const head = this.#head;
    const text = line.toString();
    const { checkpoint } = parseJsonObject(text) ?? {};
    const note = typeof checkpoint === 'string' && sealLine(checkpoint) === text && parseNote(checkpoint);
    if (!note || this.#lines === 0)
      return this.#sealFault('seal-malformed', 'is not a checkpoint that follows records');
    head.files++;
    head.last = { first: this.#first, note: checkpoint, vouchers: this.#sealer?.vouchers ?? [] };
    if (this.#merge) this.#sealFault('record-invalid', 'comes before the last line of a merge');

    const key = this.#sealer && keyFromInfo(this.#sealer.key);
    const forged = (): boolean =>
      this.#sealFault('seal-signature', `is not signed by ${key?.id}, whose records it seals`);
    if (key && !note.hint.equals(keyHint(note.origin, key))) forged();
    else if (key)
      this.#options.check({ data: Buffer.from(note.body), signature: note.signature, key }, forged);

    const size = this.#first + this.#lines;
    if (note.origin !== head.origin && head.origin)
      return this.#sealFault('seal-mismatch', `is that of another ledger, ${note.origin}`);
    if (note.size !== size)
      return this.#sealFault('seal-mismatch', `is for ${note.size} records, but ${size} come before it`);
    if (compareRoot && note.root !== rootOf(head))
      return this.#sealFault(
        'seal-mismatch',
        'does not match the records: one was changed, moved or replaced',
      );
    return true;
  }

  /** The first record admits its own signer. */
  #found({ payload }: Envelope): void {
    const statement = parseStatement(payload);
    const key = statement && foundingKey(statement);
    if (!key) return this.#fault('record-invalid', 0, 'is not a genesis record');
    const { id, pem } = key;
    this.#head.origin = statement.predicate['origin'] as string;
    this.#head.keys[id] = { key: { id, pem }, role: 'owner', status: 'admitted', vouchers: [id] };
  }

  #authority({ keyid }: Envelope, index: number): Authority | undefined {
    // With no genesis no key is known, and that is reported once.
    if (!this.#head.origin) return undefined;
    const member = memberOf(this.#head, keyid);
    if (member?.status === 'retired')
      return this.#fault(
        'key-retired',
        index,
        `is signed by ${keyid}, which record ${member.retiredAt} retired`,
      );
    if (member?.status !== 'admitted')
      return this.#fault(
        'key-not-admitted',
        index,
        `is signed by ${keyid.slice(0, 50)}, which was never admitted`,
      );
    this.#sealer ??= member;
    if (this.#sealer.key.id === keyid) return { member };
    return this.#fault(
      'signer-mixed',
      index,
      `is signed by ${keyid}, in a file that ${this.#sealer.key.id} began`,
    );
  }

  #mergedAuthority(
    merge: Merge & { taken: number },
    { keyid }: Envelope,
    index: number,
  ): Authority | undefined {
    const position = merge.taken++;
    if (merge.taken === merge.records) this.#merge = undefined;
    const item = merge.keys.findLast(({ key, from }) => key.id === keyid && from <= position);
    if (!item)
      return this.#fault('key-not-admitted', index, 'is signed by a key that its merge does not list');
    return {
      member: { key: item.key, role: item.role, status: 'merged', vouchers: this.#sealer?.vouchers ?? [] },
      merged: { from: parseCheckpoint(merge.checkpoint)?.origin ?? '', retired: item.retired },
    };
  }

  #wanted({ payload }: Envelope): Wanted {
    const { keep } = this.#options;
    if (!keep) return true;
    const json = payload.toString();
    const type = leadingType(json);
    return type === undefined || isOwnType(type) || keep(type, json);
  }

  #open({ payload, signature }: Envelope, index: number, { member, merged }: Authority): Entry | undefined {
    const key = keyFromInfo(member.key);
    const forged = (): void => this.#fault('record-signature', index, 'does not match its signature');
    if (key) this.#options.check({ data: signedBytes(payload), signature, key }, forged);
    else forged();
    const statement = parseStatement(payload);
    if (!statement) return this.#fault('record-malformed', index, 'is not an in-toto statement');

    const role = merged ? this.#cappedRole(member) : member.role;
    const trusted = member.vouchers.some((id) => this.#options.pinned.has(id));
    const { type, subject, predicate } = statement;
    const entry: Entry = {
      index,
      id: hash('sha256', payload),
      type,
      signer: member.key.id,
      role,
      trusted,
      subject,
      predicate,
    };
    if (merged) {
      applyMergedRecord(this.#head, entry);
      return { ...entry, merged };
    }
    const refusal = applyOwnRecord(this.#head, entry, member);
    if (refusal) return this.#fault('record-invalid', index, `is a ${type} record that ${refusal}`);
    if (type === 'merge') this.#merge = { ...(predicate as unknown as Merge), taken: 0 };
    return entry;
  }

  /** A key's merged records get no higher role than it has here. Else a worker could sign as the owner of its own ledger. */
  #cappedRole({ key, role }: Member): Role {
    const here = memberOf(this.#head, key.id);
    return here?.status === 'admitted' && ROLES.indexOf(here.role) < ROLES.indexOf(role) ? here.role : role;
  }

  #fault(code: string, index: number, what: string): undefined {
    const place = `${recordFileName(this.#first)} line ${index - this.#first + 1}`;
    this.#options.report({ code, message: `record ${index} (${place}) ${what}`, index });
  }

  #sealFault(code: string, what: string): false {
    this.#options.report({
      code,
      message: `the seal of ${recordFileName(this.#first)} ${what}`,
      index: this.#first,
    });
    return false;
  }
}

export function sealLine(checkpoint: string): string {
  return JSON.stringify({ checkpoint });
}
