// What a step can expect of its output and of the workspace's files.
import type { Check, Expect, Matcher } from '../core/generated/types.js';
import type { Observation, Output } from '../core/observation.js';
import { listSome } from '../core/text.js';
import type { Clean } from './excerpt.js';
import type { SeenSnapshot } from './expectation.js';
import { describeMatcher, matchText } from './matcher.js';
import { pathMatcher } from './path-matcher.js';
import type { Snapshots } from './snapshot.js';

type Observed = Pick<Check, 'observed' | 'ok'> & { snapshot?: SeenSnapshot };

export interface Context {
  clean: Clean;
  snapshots?: Snapshots;
}

/** One or more things that a step expects of the same part of an observation. */
export interface StepExpectation {
  what: string;
  expected: string[];
  /** One result for each of `expected`, or undefined when the observation lacks that part. */
  test(observation: Observation): Observed[] | undefined;
}

/** Once these fail on the part of a long output that was kept, the rest of it cannot make them pass. */
const FAILS_ON_A_PART = new Set(['equals', 'not_contains', 'max_lines']);

export function single<Part>(
  what: string,
  expected: string,
  pick: (observation: Observation) => Part | undefined,
  compare: (part: Part, observation: Observation) => Observed,
): StepExpectation {
  return {
    what,
    expected: [expected],
    test(observation) {
      const part = pick(observation);
      return part === undefined ? undefined : [compare(part, observation)];
    },
  };
}

export function text(
  what: string,
  matcher: Matcher,
  pick: (observation: Observation) => Output | string | undefined,
  context: Context,
): StepExpectation {
  return {
    what,
    expected: describeMatcher(matcher, context.clean),
    test(observation) {
      const output = pick(observation);
      return output === undefined ? undefined : matchOutput(matcher, output, context);
    },
  };
}

/** A text in place of the output says why there is none. */
function matchOutput(matcher: Matcher, output: Output | string, context: Context): Observed[] {
  if (typeof output === 'string')
    return describeMatcher(matcher, context.clean).map(() => ({ ok: false, observed: output }));
  return matchText(matcher, output.text, context.clean, context.snapshots).map(
    ({ key, observed, ok, snapshot }) =>
      output.overflow === undefined || (!ok && FAILS_ON_A_PART.has(key))
        ? { observed, ok, ...(snapshot && { snapshot }) }
        : { observed: `${output.bytes} bytes, of which only the start and the end were seen`, ok: null },
  );
}

/** Where `key` is a glob, every file that it matches must meet the matcher. */
export function file(key: string, wanted: 'exists' | 'absent' | Matcher, context: Context): StepExpectation {
  const what = `file ${key}`;
  if (typeof wanted === 'string') {
    return single(
      what,
      wanted,
      ({ files }) => files?.[key],
      (found) => {
        const state = found[0]?.[1] === 'absent' ? 'absent' : 'exists';
        const matches = found.map(([path]) => path).filter((path) => path !== key);
        return {
          ok: state === wanted,
          observed: matches.length > 0 ? `found ${listSome(matches, 8)}` : state,
        };
      },
    );
  }
  const expected = describeMatcher(wanted, context.clean);
  return {
    what,
    expected,
    test({ files }) {
      const byFile = files?.[key]?.map(([path, state]) =>
        matchOutput(wanted, state === 'other' ? 'not a readable file of the workspace' : state, context).map(
          (row) => (path === key ? row : { ...row, observed: `${path}: ${row.observed}` }),
        ),
      );
      return byFile?.reduce((worst, rows) =>
        worst.map((row, index) => (row.ok === false || rows[index]?.ok ? row : (rows[index] ?? row))),
      );
    },
  };
}

export function changes(workspace: NonNullable<Expect['workspace']>): StepExpectation {
  const globs = workspace === 'unchanged' ? [] : workspace.only;
  const isAllowed = pathMatcher(globs);
  const expected = globs.length === 0 ? 'unchanged' : `changes only in ${globs.join(', ')}`;
  return single(
    'workspace',
    expected,
    (observation) => observation.changed,
    (changed) => {
      const stray = changed.filter((path) => !isAllowed(path));
      const shown = stray.length > 0 ? stray : changed;
      return {
        ok: stray.length === 0,
        observed: shown.length === 0 ? 'unchanged' : `changed ${listSome(shown, 8)}`,
      };
    },
  );
}
