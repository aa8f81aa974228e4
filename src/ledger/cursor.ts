import { listingStamp, listRecords } from './layout.js';
import { type Memory, tailOf } from './memory.js';
import { scan, type ScanOptions } from './scan.js';

/**
 * Verifies only what was appended since a known position, at a cost that does not grow with the ledger.
 * Resolves to undefined when anything else has changed: then only a full read can say what.
 */
export async function advance(
  dir: string,
  from: Memory,
  options: Pick<ScanOptions, 'pinned' | 'keep' | 'visit'>,
): Promise<Memory | undefined> {
  if (tailOf(dir, from.head) !== from.tail) return undefined;
  const stamp = listingStamp(dir);
  const listing = stamp === from.stamp ? undefined : listRecords(dir);
  const last = from.head.last?.first ?? -1;
  if (listing && listing.numbers.filter((first) => first <= last).length !== from.head.files)
    return undefined;

  const head = structuredClone(from.head);
  const { findings } = await scan(dir, head, { ...options, ...(listing && { listing }) });
  if (findings.length > 0) return undefined;
  return { head, stamp, tail: head.size === from.head.size ? from.tail : tailOf(dir, head) };
}

/** Runs tasks one after another, whether or not the one before succeeded. */
export function inTurn(): <T>(task: () => Promise<T>) => Promise<T> {
  let previous: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = previous.then(task);
    previous = result.catch(() => {});
    return result;
  };
}
