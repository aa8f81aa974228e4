import { closeSync, openSync, readSync } from 'node:fs';

/** The first bytes of a file of any size. */
export function readHead(path: string, length = 1024): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const head = Buffer.alloc(length);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}
