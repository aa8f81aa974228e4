import { mkdirSync, readFileSync, realpathSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { sha256 } from '../core/digest.js';
import { homeFolder } from '../core/folders.js';
import { tempPathIn } from '../core/write-once.js';
import { digestOfTail } from './files.js';
import type { Head } from './head.js';
import { recordFileName } from './layout.js';

/** What this machine last saw in a ledger's folder. It saves a writer from reading it all, and it shows a rollback. */
export interface Memory {
  head: Head;
  /** Of the last file. */
  tail: string | undefined;
  /** Of records/, when it last held nothing but the ledger. */
  stamp: string;
}

const FORMAT = 'proofledger memory 1';

export function tailOf(dir: string, { last }: Head): string | undefined {
  return last && digestOfTail(join(dir, recordFileName(last.first)));
}

/** Undefined when there is none, or it is unreadable or torn: it is only a cache. */
export function recall(dir: string): Memory | undefined {
  try {
    const [checksum, json = ''] = readFileSync(memoryPath(dir), 'utf8').split('\n');
    return checksum === sha256(FORMAT + json) ? (JSON.parse(json) as Memory) : undefined;
  } catch {
    return undefined;
  }
}

/** Does nothing where the home folder cannot be written. */
export function remember(dir: string, memory: Memory): void {
  const path = memoryPath(dir);
  const temp = tempPathIn(dirname(path));
  const json = JSON.stringify({ folder: dir, ...memory });
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    try {
      writeFileSync(temp, `${sha256(FORMAT + json)}\n${json}\n`);
      renameSync(temp, path);
    } finally {
      rmSync(temp, { force: true });
    }
  } catch {
    // The next writer reads what is new, or all of it.
  }
}

export function forget(dir: string): void {
  rmSync(memoryPath(dir), { force: true });
}

function memoryPath(dir: string): string {
  return join(homeFolder(), 'ledgers', sha256(realFolder(resolve(dir))));
}

/** A folder has one name however it is reached, and keeps it when it is deleted. */
export function realFolder(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realFolder(dirname(path)), basename(path));
  }
}
