import { existsSync } from 'node:fs';
import { ProofError } from '../../core/errors.js';
import { shownPath } from '../../core/folders.js';

/** The file `STEM.yaml` or `STEM.yml`. Both at once are refused, since one would be ignored. */
export function findYaml(stem: string, cwd: string): string | undefined {
  const found = [`${stem}.yaml`, `${stem}.yml`].filter((path) => existsSync(path));
  if (found.length < 2) return found[0];
  const message = `there are both ${found.map((path) => shownPath(cwd, path)).join(' and ')}`;
  throw new ProofError('file-doubled', message, 'Remove one.');
}
