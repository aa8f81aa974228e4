import type { Mission, MissionEval, MissionRef } from '../../core/generated/types.js';
import { parseExistence } from './existence.js';
import { splitContains } from './load.js';

export const FRESHNESS = 'architecture_doc_freshness';

export type PathCheck =
  | { type: 'path'; path: string; wanted: 'file' | 'folder' | 'any' | 'absent' }
  | { type: 'path'; path: string; wanted: 'text'; text: string };

/** A criterion, and what decides it. */
export type Binding = Decider & { criterion: string };

/** How a criterion is decided. `source` is the eval that says so, if any. */
type Decider = { source?: MissionEval } & (
  | { type: 'command'; command: string }
  | PathCheck
  | { type: 'verdict'; source: MissionEval }
  | { type: 'freshness' }
  | { type: 'unbound'; hint: string }
);

/** Words that suggest a command. The suggestion is only ever printed. */
const SUGGESTIONS: readonly (readonly [RegExp, string])[] = [
  [/\btests?\b|테스트/i, 'npm test'],
  [/\blint|린트/i, 'npm run lint'],
  [/\btype-?check/i, 'npm run typecheck'],
  [/\bbuilds?\b|빌드/i, 'npm run build'],
];

/** One binding for each criterion, by the first rule that applies: a ref, an eval's name, an existence phrase. */
export function bindCriteria({ done_when, done_when_refs = [], evals = [] }: Mission): Binding[] {
  const refs = new Map(done_when_refs.map((ref) => [ref.index, ref]));
  const named = new Map(evals.map((entry) => [entry.name, entry]));
  function deciderOf(criterion: string, index: number): Decider {
    const ref = refs.get(index);
    if (ref && ref.kind !== 'eval-ref') return bindRef(ref);
    const source = named.get(ref?.value ?? criterion) ?? named.get(criterion.trim());
    if (source) return bindEval(source);
    return criterion.trim() === FRESHNESS ? { type: 'freshness' } : bindProse(criterion, index);
  }
  return done_when.map((criterion, index) => ({ ...deciderOf(criterion, index), criterion }));
}

/** What the mission asks for and no evaluation looks at. */
export function untestedIn(mission: Mission, bindings: readonly Binding[]): string[] {
  const { evals = [], approvals = [], constraints = [] } = mission;
  const linked = new Set(bindings.map(({ source }) => source));
  return [
    ...evals.flatMap((entry) => {
      if (!linked.has(entry))
        return `eval ${entry.name}: no criterion is linked to it, so it was not evaluated`;
      return entry.type === 'automated'
        ? `pass_criteria of ${entry.name}, beyond its command's exit code: ${entry.pass_criteria?.trim()}`
        : [];
    }),
    ...approvals.map(({ gate, approver }) => `approval ${gate}, by ${approver}`),
    ...constraints.map((constraint) => `constraint: ${constraint.trim()}`),
  ];
}

function bindRef({ kind, value }: MissionRef): Decider {
  if (kind === 'command') return { type: 'command', command: value };
  if (kind === 'file-exists') return { type: 'path', path: value.trim(), wanted: 'any' };
  return { type: 'path', wanted: 'text', ...splitContains(value) };
}

function bindEval(source: MissionEval): Decider {
  const { type, command } = source;
  return type === 'automated' && command ? { type: 'command', command, source } : { type: 'verdict', source };
}

function bindProse(criterion: string, index: number): Decider {
  const existence = parseExistence(criterion);
  if (existence) {
    const { path, negated, kind } = existence;
    return { type: 'path', path, wanted: negated ? 'absent' : kind };
  }
  if (/\bexists?\W*$|존재/i.test(criterion))
    return {
      type: 'unbound',
      hint: 'If it is about one path, write "`PATH` exists" or "`PATH` does not exist".',
    };
  const command =
    /`([^`]+ [^`]+)`/.exec(criterion)?.[1] ?? SUGGESTIONS.find(([words]) => words.test(criterion))?.[1];
  const ref = `{ index: ${index}, kind: command, value: ${JSON.stringify(command)} }`;
  return { type: 'unbound', hint: command ? `If a command decides it, add to done_when_refs: ${ref}` : '' };
}
