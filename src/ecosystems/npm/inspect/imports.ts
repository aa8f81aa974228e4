import type { Finding } from '../../../core/generated/types.js';
import type { Inspection, Inspector } from '../../../core/inspection.js';
import { listSome } from '../../../core/text.js';
import { errorIf, onePer } from '../../../core/wording.js';
import { isScript, ships } from '../read/files.js';
import { followReference } from './follow.js';
import { checkNodeFeatures } from './node-features.js';
import { isInSideFolder, type Offered, offeredFiles } from './offered.js';
import { withPackage, type Package } from './package.js';
import { furtherReach, REACHES, startingPoints, type Reach, type Visit } from './reach.js';
import { referencesIn, type Reference } from './references.js';
import { readScript } from './script.js';
import { checkStyles } from './styles.js';
import { isSyntaxError } from './syntax.js';
import { finding } from './wording.js';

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
  const offered = offeredFiles(pkg.manifest, pkg.tree);
  const sheets = styleSheets(pkg, offered);

  startingPoints(pkg, offered).forEach(enqueue);
  for (const queue of queues.values()) {
    for (const visit of queue) {
      if (seen.has(visit.path) || !ships(pkg.tree, visit.path)) continue;
      seen.add(visit.path);
      if (visit.path.endsWith('.css')) sheets.push([visit.path, visit.isOffered]);
      if (!isScript(visit.path)) continue;
      const read = readVisited(pkg, visit);
      if (read === undefined) unread.push(visit.path);
      findings.push(...(read?.faults ?? []));
      for (const reference of read?.references ?? []) {
        const isGuarded = reference.timing === 'guarded';
        const reach = furtherReach(visit.reach, reference.timing);
        const { path, fault } = followReference(pkg, { ...visit, reach }, reference);
        if (path !== undefined) enqueue({ ...visit, reach, path, isOffered: visit.isOffered && !isGuarded });
        if (fault !== undefined && !isGuarded) findings.push(fault);
      }
    }
  }
  return {
    findings: onePer(
      [...findings, ...checkStyles(pkg, sheets)],
      (each) => ONE_FAULT[each.code]?.(each) ?? each.message,
    ),
    untested:
      unread.length > 0
        ? [`Imports in files that are too large or not plain JavaScript: ${listSome(unread)}.`]
        : [],
  };
}

/** Without `exports`, users can load any style sheet that shipped, though none is promised to them. */
function styleSheets({ manifest, tree }: Package, offered: readonly Offered[]): [string, boolean][] {
  const reachable = manifest.exports ? [] : [...tree.files.keys()].filter((path) => !isInSideFolder(path));
  const sheets = [
    ...offered.map(({ path, isIncidental }): [string, boolean] => [path, !isIncidental]),
    ...reachable.map((path): [string, boolean] => [path, false]),
  ];
  return sheets.filter(([path]) => path.endsWith('.css'));
}

function readVisited(pkg: Package, visit: Visit): { references: Reference[]; faults: Finding[] } | undefined {
  try {
    const script = readScript(pkg.tree, visit);
    if (script === undefined || 'program' in script)
      return script && { references: referencesIn(script), faults: checkNodeFeatures(pkg, visit, script) };
    const { path, isOffered, isCompiled } = visit;
    if (!path.endsWith('js') || !isSyntaxError(script.source, script.fault, isCompiled)) return undefined;
    const place = { path, line: script.lineAt(script.fault.offset) };
    return {
      references: [],
      faults: [finding('syntax-error', errorIf(isOffered), { path, ...script.fault }, place)],
    };
  } catch (error) {
    // Generated code can nest deeper than the walker's stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
