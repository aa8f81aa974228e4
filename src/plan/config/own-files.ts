import { statSync } from 'node:fs';
import { isWithin, slashedPath } from '../../core/folders.js';
import type { ProjectCases } from './cases.js';
import type { Project } from './project.js';

/** The project's config, cases, fixtures and ledgers, relative to its folder. A folder ends in a slash. */
export function ownFilesOf({ dir, configFile, ledger, goalsLedger }: Project, cases: ProjectCases): string[] {
  return [configFile ?? [], ledger, goalsLedger, cases.paths]
    .flat()
    .filter((path) => path !== dir && isWithin(dir, path))
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? slashedPath(dir, path) + (stats.isDirectory() ? '/' : '') : [];
    });
}
