import { gzipSync } from 'node:zlib';
import { Header } from 'tar';

/** One member of a tar archive, with whatever header is asked for. */
export function entry(path, { body = '', ...data } = {}) {
  const header = Buffer.alloc(512);
  new Header({ path, type: 'File', mode: 0o644, size: body.length, ...data }).encode(header);
  return Buffer.concat([header, Buffer.from(body), Buffer.alloc(-body.length & 511)]);
}

export const tar = (...entries) => Buffer.concat([...entries, Buffer.alloc(1024)]);
export const tgz = (...entries) => gzipSync(tar(...entries));
export const link = (path, linkpath) => entry(path, { type: 'SymbolicLink', linkpath });
