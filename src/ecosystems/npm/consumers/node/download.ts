import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import semver from 'semver';
import { fileSha256 } from '../../../../core/digest.js';
import { HarnessError, messageOf } from '../../../../core/errors.js';
import { cacheFolder } from '../../../../core/folders.js';
import type { RunContext } from '../../../../core/host.js';
import { parseJson, textsOf } from '../../../../core/json.js';
import { removeFolder } from '../../../../core/remove.js';
import { download } from '../../../../subject/download.js';

const OFFICIAL = 'https://nodejs.org/dist';

/** Where downloads are kept, below the cache: a folder for each version. */
export const downloadedNodes = (): string => `programs/node-${process.platform}-${process.arch}`;

/** Puts the newest official build that `wanted` allows into the cache, and resolves to its folder. */
export async function downloadNode({ note, signal }: RunContext, wanted: string): Promise<string> {
  const mirror = (process.env['NODEJS_ORG_MIRROR'] || OFFICIAL).replace(/\/+$/, '');
  const parent = join(cacheFolder(), downloadedNodes());
  let staging: string | undefined;
  try {
    mkdirSync(parent, { recursive: true });
    const work = (staging = mkdtempSync(join(parent, 'partial-')));
    const get = async (path: string): Promise<string> => {
      const file = join(work, path.replace(/.*\//, ''));
      await download(`${mirror}/${path}`, file, signal);
      return file;
    };

    const version = semver.valid(wanted) ?? newestIn(readFileSync(await get('index.json'), 'utf8'), wanted);
    const name = `node-v${version}-${process.platform}-${process.arch}`;
    const sums = readFileSync(await get(`v${version}/SHASUMS256.txt`), 'utf8').split('\n');
    const published = sums
      .map((line) => line.trim().split(/\s+/))
      .find(([, file]) => file === `${name}.tar.gz`)?.[0];
    if (published === undefined) throw new Error(`there is no ${name}.tar.gz`);
    note(`installing Node ${version} into the cache (first use only)`);
    const archive = await get(`v${version}/${name}.tar.gz`);
    if ((await fileSha256(archive)) !== published)
      throw new Error(`${name}.tar.gz does not match its published checksum`);

    const [unpacked, folder] = [join(work, 'unpacked'), join(parent, `v${version}`)];
    mkdirSync(unpacked);
    await (
      await import('tar')
    ).extract({ file: archive, cwd: unpacked, strip: 1, preserveOwner: false, strict: true });
    // Another run may have got there first, which is as good.
    if (!existsSync(folder)) renameSync(unpacked, folder);
    return folder;
  } catch (cause) {
    signal?.throwIfAborted();
    const next = `Install it with nvm, fnm, mise or Volta, or set NODEJS_ORG_MIRROR. Or name its folder in \`hosts\`: { name: node, version: ${wanted}, path: DIR }.`;
    throw new HarnessError(
      `Node ${wanted} is not on this machine, and its download failed: ${messageOf(cause)}`,
      next,
      { cause },
    );
  } finally {
    if (staging !== undefined) removeFolder(staging);
  }
}

function newestIn(index: string, wanted: string): string {
  const releases = parseJson(index);
  const versions = Array.isArray(releases)
    ? releases.flatMap((each) => semver.valid(textsOf(each).get('version')) ?? [])
    : [];
  const newest = semver.maxSatisfying(versions, wanted);
  if (newest === null) throw new Error('index.json lists no such version');
  return newest;
}
