import { symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Case } from '../../core/generated/types.js';
import type { Arm } from './host.js';

/** Links to a kept workspace from the run's folder, under a name that a person can find. */
export function nameAfterCase(dir: string, { id }: Case, arm: Arm): void {
  const root = dirname(dir);
  const name = [
    id.replaceAll('/', '.').slice(0, 60),
    ...(arm === 'absent' ? ['absent'] : []),
    basename(root),
  ];
  symlinkSync(dir, join(dirname(root), name.join('.')), 'junction');
}
