import { existsSync, lstatSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { normalize } from '../../checks/text/document.js';
import { messageOf } from '../../core/errors.js';
import { isWithin } from '../../core/folders.js';
import type { Observation } from '../../core/observation.js';
import { decodeText } from '../../core/read-text.js';
import type { PathCheck } from './binding.js';
import { failed, passed, pending } from './observations.js';

/** A file up to this size is read, to tell whether it holds only white space. */
const BLANK_BYTES = 1024;

/** Looks at a path as it is on disk, whether git ignores it or not. */
export function observePath(dir: string, check: PathCheck): Observation {
  const { path } = check;
  const target = resolve(dir, path);
  try {
    if (!isWithin(realpathSync(dir), realpathSync(nearestExisting(target)))) {
      return failed('path-outside', `${path} lies outside the project`);
    }
    if (check.wanted === 'absent') {
      return isListed(target) ? failed('path-present', `${path} exists`) : passed(`${path} does not exist`);
    }
    if (!existsSync(target)) return failed('path-missing', `${path} does not exist`);
    const asFolder = check.wanted === 'folder' || (check.wanted === 'any' && statSync(target).isDirectory());
    return asFolder ? observeFolder(target, path) : observeFile(target, check);
  } catch (error) {
    return pending(
      'not-shown',
      `${path} cannot be read: ${messageOf(error)}`,
      'Check the path and its permissions.',
    );
  }
}

function observeFolder(target: string, path: string): Observation {
  if (!statSync(target).isDirectory()) return failed('path-kind', `${path} is not a folder`);
  return readdirSync(target).length > 0 ? passed(`${path} exists`) : failed('path-empty', `${path} is empty`);
}

function observeFile(target: string, check: PathCheck): Observation {
  const { path } = check;
  const stats = statSync(target);
  if (!stats.isFile()) {
    const folder = `"${path.replace(/\/$/, '')}/ exists"`;
    return stats.isDirectory()
      ? failed(
          'path-kind',
          `${path} is a folder, not a file`,
          `To ask for a folder, write the criterion ${folder}.`,
        )
      : failed('path-kind', `${path} is not a plain file`);
  }
  const read = (): string => normalize(decodeText(readFileSync(target)));
  if (stats.size <= BLANK_BYTES && read().trim() === '') return failed('path-empty', `${path} is empty`);
  if (check.wanted !== 'text') return passed(`${path} exists`);
  const text = JSON.stringify(check.text);
  return read().includes(normalize(check.text))
    ? passed(`${path} contains ${text}`)
    : failed('text-missing', `${path} does not contain ${text}`);
}

/** A link counts even when it leads nowhere. It throws where a folder on the way cannot be searched. */
function isListed(path: string): boolean {
  const parent = statSync(nearestExisting(dirname(path)));
  return parent.isDirectory() && lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

function nearestExisting(path: string): string {
  return existsSync(path) || dirname(path) === path ? path : nearestExisting(dirname(path));
}
