import type { Finding } from '../../../core/generated/types.js';
import { errorIf, type Place } from '../../../core/wording.js';
import { findFile, findIgnoringCase, NODE_EXTENSIONS, tidyPath } from '../read/files.js';
import type { Package } from './package.js';
import { finding } from './wording.js';

export interface MissingTarget {
  code: 'entry-missing' | 'types-missing' | 'bin-missing' | 'install-script-missing';
  /** Where package.json names it, such as `main` or `exports["./x"].import`. */
  field: string;
  target: string;
  place: Place;
  /** Why no user is affected. Without a reason, the finding is an error. */
  harmlessBecause?: string;
}

/** The finding for a file that package.json names and the archive lacks. */
export function missingTarget(pkg: Package, { code, field, target, place, ...rest }: MissingTarget): Finding {
  const path = tidyPath(target);
  const lookalike = findIgnoringCase(pkg.tree, path, NODE_EXTENSIONS);
  const near = findFile(pkg.tree, path);
  if (lookalike !== undefined && near === undefined) {
    return finding(
      'entry-case',
      errorIf(rest.harmlessBecause === undefined),
      { field, target, lookalike },
      place,
    );
  }
  const mayBeBuilt = pkg.buildsOnInstall && code !== 'install-script-missing' && code !== 'types-missing';
  const harmlessBecause = rest.harmlessBecause ?? (mayBeBuilt ? 'an install script may write it' : undefined);
  return finding(
    code,
    errorIf(harmlessBecause === undefined),
    { field, target, near, harmlessBecause },
    place,
  );
}
