import type { Finding } from '../../../core/generated/types.js';
import { errorIf, type Place } from '../../../core/wording.js';
import { findFile, findIgnoringCase, NODE_EXTENSIONS, tidyPath } from '../read/files.js';
import type { Package } from './package.js';
import type { Named } from './wording/entries.js';
import { finding } from './wording.js';

type Code = 'entry-missing' | 'types-missing' | 'bin-missing' | 'install-script-missing';

/** The finding for a file that package.json names and the archive lacks. */
export function missingTarget(pkg: Package, code: Code, named: Named, place: Place): Finding {
  const { field, target } = named;
  const path = tidyPath(target);
  const lookalike = findIgnoringCase(pkg.tree, path, NODE_EXTENSIONS);
  const near = findFile(pkg.tree, path);
  if (lookalike !== undefined && near === undefined) {
    return finding('entry-case', errorIf(named.harmless === undefined), { field, target, lookalike }, place);
  }
  const mayBeBuilt = pkg.buildsOnInstall && code !== 'install-script-missing' && code !== 'types-missing';
  const harmless = named.harmless ?? (mayBeBuilt ? 'an install script may write it' : undefined);
  return finding(code, errorIf(harmless === undefined), { field, target, near, harmless }, place);
}
