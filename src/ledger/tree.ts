import { hash } from 'node:crypto';
import type { Digest } from '../core/generated/types.js';

/** As much of an RFC 6962 tree as it takes to grow it. */
export interface Tree {
  size: number;
  /** The roots of its complete subtrees, largest first: one for each set bit of the size. */
  frontier: Digest[];
}

// Hashing is most of what a read costs, so each hash is one call on a buffer that is used again.
let leaf = Buffer.alloc(1);
const node = Buffer.alloc(65, 1);

export function addLeaf(tree: Tree, data: Uint8Array): void {
  if (leaf.length <= data.length) leaf = Buffer.alloc(2 * data.length + 1);
  leaf.set(data, 1);
  let subtree = hash('sha256', leaf.subarray(0, data.length + 1));
  for (let size = tree.size; size % 2 === 1; size = (size - 1) / 2) {
    subtree = parentOf(tree.frontier.pop() ?? '', subtree);
  }
  tree.frontier.push(subtree);
  tree.size++;
}

export function rootOf({ frontier }: Tree): Digest {
  return frontier.length === 0
    ? hash('sha256', '')
    : frontier.reduceRight((right, left) => parentOf(left, right));
}

function parentOf(left: Digest, right: Digest): Digest {
  node.write(left, 1, 'hex');
  node.write(right, 33, 'hex');
  return hash('sha256', node);
}
