import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../../core/generated/types.js';
import type { Inspection, Inspector } from '../../core/inspection.js';
import { listSome } from '../../core/text.js';
import { onePer } from '../../core/wording.js';
import { isScript, ships } from '../../subject/npm-files.js';
import { followReference } from './follow.js';
import { withPackage, type Package } from './package.js';
import { furtherReach, REACHES, startingPoints, type Reach, type Visit } from './reach.js';
import { referencesIn, type Reference } from './references.js';

const LARGEST_SCRIPT_BYTES = 16 * 2 ** 20;

export const inspectImports: Inspector = (subject) => withPackage(subject, walk);

/** Reads each reachable script once, by the surest route to it, so that its faults get their full weight. */
function walk(pkg: Package): Inspection {
  const queues = new Map<Reach, Visit[]>(REACHES.map((reach) => [reach, []]));
  const enqueue = (visit: Visit): unknown => queues.get(visit.reach)?.push(visit);
  const seen = new Set<string>();
  const findings: Finding[] = [];
  const unread: string[] = [];

  startingPoints(pkg).forEach(enqueue);
  for (const queue of queues.values()) {
    for (const visit of queue) {
      if (seen.has(visit.path) || !isScript(visit.path) || !ships(pkg.tree, visit.path)) continue;
      seen.add(visit.path);
      const references = readReferences(pkg, visit.path);
      if (references === undefined) unread.push(visit.path);
      for (const reference of references ?? []) {
        const reach = furtherReach(visit.reach, reference.timing);
        const { path, fault } = followReference(pkg, { ...visit, reach }, reference);
        if (path !== undefined) enqueue({ ...visit, reach, path });
        if (fault !== undefined && reference.timing !== 'guarded') findings.push(fault);
      }
    }
  }
  return {
    // An undeclared package is one fault, however many files import it; its fix names it.
    findings: onePer(findings, ({ code, message, fix }) => (code === 'import-undeclared' ? fix : message)),
    untested:
      unread.length > 0
        ? [`Imports in files that are too large or not plain JavaScript: ${listSome(unread)}.`]
        : [],
  };
}

function readReferences({ tree }: Package, path: string): Reference[] | undefined {
  if ((tree.files.get(path)?.size ?? 0) > LARGEST_SCRIPT_BYTES) return undefined;
  try {
    return referencesIn(readFileSync(join(tree.dir, path), 'utf8').replace(/^\ufeff/, ''));
  } catch (error) {
    // Generated code can nest deeper than the walker's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
