import type { Finding } from '../../../core/generated/types.js';
import type { Inspection, Inspector } from '../../../core/inspection.js';
import { listSome } from '../../../core/text.js';
import { onePer } from '../../../core/wording.js';
import { isScript, ships } from '../read/files.js';
import { followReference } from './follow.js';
import { checkNodeFeatures } from './node-features.js';
import { withPackage, type Package } from './package.js';
import { furtherReach, REACHES, startingPoints, type Reach, type Visit } from './reach.js';
import { referencesIn, type Reference } from './references.js';
import { readScript } from './script.js';

/** Each of these is one fault, however many files show it. */
const ONE_FAULT: Readonly<Record<string, (finding: Finding) => string>> = {
  'import-undeclared': ({ fix }) => fix,
  'engines-too-wide': ({ code }) => code,
};

export const inspectImports: Inspector = (subject) => withPackage(subject, walk);

/** Reads each reachable script once. The most used come first, so a fault gets the highest severity that it has. */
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
      const read = readVisited(pkg, visit);
      if (read === undefined) unread.push(visit.path);
      findings.push(...(read?.faults ?? []));
      for (const reference of read?.references ?? []) {
        const reach = furtherReach(visit.reach, reference.timing);
        const { path, fault } = followReference(pkg, { ...visit, reach }, reference);
        if (path !== undefined) enqueue({ ...visit, reach, path });
        if (fault !== undefined && reference.timing !== 'guarded') findings.push(fault);
      }
    }
  }
  return {
    findings: onePer(findings, (each) => ONE_FAULT[each.code]?.(each) ?? each.message),
    untested:
      unread.length > 0
        ? [`Imports in files that are too large or not plain JavaScript: ${listSome(unread)}.`]
        : [],
  };
}

function readVisited(pkg: Package, visit: Visit): { references: Reference[]; faults: Finding[] } | undefined {
  try {
    const script = readScript(pkg.tree, visit);
    return script && { references: referencesIn(script), faults: checkNodeFeatures(pkg, visit, script) };
  } catch (error) {
    // Generated code can nest deeper than the walker's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
