import type { FileTree } from '../../../core/subject.js';
import { isScript, ships } from '../read/files.js';
import { followReference } from './follow.js';
import { withPackage } from './package.js';
import { startingPoints } from './reach.js';
import { referencesIn } from './references.js';
import { readScript } from './script.js';

/** The shipped files that a package's entries and commands lead to. */
export async function loadedFiles(tree: FileTree): Promise<Set<string>> {
  const loaded = new Set<string>();
  await withPackage(tree, (pkg) => {
    const visits = startingPoints(pkg, []).filter(({ reach }) => reach !== 'maybe');
    for (const visit of visits) {
      if (loaded.has(visit.path) || !ships(tree, visit.path)) continue;
      loaded.add(visit.path);
      const script = isScript(visit.path) ? readScript(tree, visit) : undefined;
      for (const reference of script && 'program' in script ? referencesIn(script) : []) {
        const { path } = followReference(pkg, visit, reference);
        if (path !== undefined) visits.push({ ...visit, path });
      }
    }
    return { findings: [] };
  });
  return loaded;
}
