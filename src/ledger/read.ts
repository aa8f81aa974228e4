import { ProofError, UnsoundLedger } from '../core/errors.js';
import type { Trust } from '../core/trust.js';
import type { Checkpoint } from './signing/note.js';
import type { Entry, LedgerFinding } from './entry.js';
import { checkMemory, checkSince } from './growth.js';
import { emptyHead, type Head, memberOf } from './head.js';
import { listingStamp, listRecords } from './layout.js';
import { type Memory, recall, remember, tailOf } from './memory.js';
import { scan, type ScanOptions } from './scan.js';
import { rootOf } from './tree.js';

export interface ReadOptions {
  /** `anyone` trusts every signer. */
  trust: Trust | 'anyone';
  /** A checkpoint that the ledger has to extend. */
  since?: Checkpoint | undefined;
  /**
   * Skips records cheaply, by their type and their statement's JSON. The seals still cover a skipped
   * record, but its own signature is not checked. The ledger's own types are always checked and visited.
   * Those that are wanted as the latest of their kind are visited last.
   */
  keep?: ScanOptions['keep'];
  /** Gets each record in order, while signatures are still being checked: act on none unless the reading is intact. */
  visit?: ScanOptions['visit'];
  /** False for a copy, such as an export or a download, which this machine should not remember. */
  memory?: boolean;
}

export interface Reading {
  intact: boolean;
  /** Whether the keys of the last seal and of every merge are trusted. */
  trusted: boolean;
  /** The damage, and then each `untrusted` key. */
  findings: LedgerFinding[];
  /** 0 where there is no ledger yet, which is intact and trusted, and shows nothing. */
  size: number;
  /** The last seal's signed note. */
  checkpoint: string | null;
  head: Head;
  /** Whether the record's key was retired after it signed. */
  isRetired(entry: Pick<Entry, 'signer' | 'index' | 'merged'>): boolean;
}

/** Reads and verifies a whole ledger, in constant memory. Damage is a finding, not an error. */
export async function readLedger(dir: string, options: ReadOptions): Promise<Reading> {
  const { findings, head } = await verifyAll(dir, options);
  return readingOf(head, findings, options.trust);
}

export async function verifyAll(
  dir: string,
  options: ReadOptions,
): Promise<Memory & { findings: LedgerFinding[] }> {
  const { since, keep, visit, memory = true } = options;
  // The memory is read first. A writer moves it on only after the ledger, so it is never ahead of what follows.
  const before = memory ? recall(dir) : undefined;
  const seen = before && { origin: before.head.origin, size: before.head.size, root: rootOf(before.head) };
  const head = emptyHead();
  const stamp = listingStamp(dir);
  const { findings, roots } = await scan(dir, head, {
    pinned: pinnedBy(options.trust),
    keep,
    visit,
    listing: listRecords(dir),
    rootsAt: [since?.size ?? 0, seen?.size ?? 0],
  });
  const tail = tailOf(dir, head);
  if (findings.length === 0) {
    if (since) findings.push(...checkSince(since, head, roots));
    if (seen) findings.push(...checkMemory(dir, seen, head, roots));
  }
  if (memory && findings.length > 0) {
    const { explainedByGit } = await import('./git-causes.js');
    return { findings: await explainedByGit(dir, findings, before?.head), head, tail, stamp };
  }
  const isNews = head.size > 0 && (head.size !== seen?.size || stamp !== before?.stamp);
  if (memory && isNews) remember(dir, { head, tail, stamp });
  return { findings, head, tail, stamp };
}

export function pinnedBy(trust: ReadOptions['trust']): Pick<ReadonlySet<string>, 'has'> {
  return trust === 'anyone' ? { has: () => true } : new Set(trust.keys);
}

export function readingOf(head: Head, damage: LedgerFinding[], trust: ReadOptions['trust']): Reading {
  const untrusted = trust === 'anyone' ? [] : untrustedKeys(head, trust);
  const isSealed =
    Boolean(head.last?.vouchers.length) && !damage.some(({ code }) => code === 'seal-signature');
  return {
    intact: damage.length === 0,
    trusted: untrusted.length === 0 && (damage.length === 0 || isSealed),
    findings: [...damage, ...untrusted],
    size: head.size,
    checkpoint: head.last?.note ?? null,
    head,
    isRetired({ signer, index, merged }) {
      const { status, retiredAt = -1 } = memberOf(head, signer) ?? {};
      return merged?.retired === true || status === 'retired' || retiredAt > index;
    },
  };
}

/** The last sealer could have cut records off, and a merger could have left some out, so both must be trusted. */
function untrustedKeys({ last, mergers }: Head, trust: Trust): LedgerFinding[] {
  const deciders = new Map(
    Object.values(mergers).map((vouchers) => [vouchers[0], { vouchers, did: 'a merge' }]),
  );
  const isTrusted = (vouchers: string[]): boolean => vouchers.some((id) => trust.keys.includes(id));
  if (last?.vouchers.length && !isTrusted(last.vouchers))
    deciders.set(last.vouchers[0], { vouchers: last.vouchers, did: 'the last seal' });
  return [...deciders.values()]
    .filter(({ vouchers }) => !isTrusted(vouchers))
    .map(({ vouchers: [id = ''], did }) => untrustedFinding(did, id, trust));
}

export function untrustedFinding(what: string, signer: string, { source }: Trust): LedgerFinding {
  return {
    code: 'untrusted',
    message: `${what} is by ${signer}, which is not trusted (trust came from ${source})`,
    next: `If you know from elsewhere that this is the right key, pass --trust ${signer}`,
  };
}

/** For a job that needs a ledger with records in it. */
export function missingError(dir: string): ProofError {
  const next = 'Start one with `proofledger run`, or name another with --ledger DIR.';
  return new ProofError('ledger-missing', `there is no ledger at ${dir}`, next);
}

/** For a job that cannot go on with a damaged ledger. */
export function damageError(dir: string, findings: readonly LedgerFinding[]): UnsoundLedger {
  const [first] = findings;
  if (first?.next) return new UnsoundLedger(first.code, first.message, first.next);
  return new UnsoundLedger(
    'ledger-damaged',
    `the ledger ${dir} is damaged: ${first?.message}`,
    '`proofledger audit` lists the damage. Restore the ledger from a copy, or start another with --ledger DIR.',
  );
}
