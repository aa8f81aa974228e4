import type { CallRequest, Check, Expect, HostStep, Matcher, Step } from '../core/generated/types.js';
import { type Observation, type Output, outputOf } from '../core/observation.js';
import { count, listSome } from '../core/text.js';
import { type Clean, shorten } from './excerpt.js';
import { describeExit, exitHolds } from './exit.js';
import { describeMatcher, matchText, structuredMatcher } from './matcher.js';
import { pathMatcher } from './path-matcher.js';

type Observed = Pick<Check, 'observed' | 'ok'>;

/** One or more things that a step expects of the same part of an observation. */
export interface StepExpectation {
  what: string;
  expected: string[];
  /** One result for each of `expected`, or undefined when the observation lacks that part. */
  test(observation: Observation): Observed[] | undefined;
}

/** Once these fail on the part of a long output that was kept, the rest of it cannot make them pass. */
const FAILS_ON_A_PART = new Set(['equals', 'not_contains', 'max_lines']);

export function expectationsOf(step: Step, clean: Clean): StepExpectation[] {
  switch (step.type) {
    case 'exec':
    case 'prompt':
      return [exit(step.expect.exit ?? 0), ...declared(step.expect, clean)];
    case 'call':
      return Array.isArray(step.call)
        ? [
            ...step.call.flatMap((request, index) => inSession(request, index, clean)),
            ...declared(step.expect, clean),
          ]
        : ofRequest(step.call, step.expect, clean);
    case 'host':
      return step.present === undefined ? [] : [presence(step)];
    case 'inspect':
    case 'ask':
      return [];
  }
}

function ofRequest({ tool }: CallRequest, expect: Expect, clean: Clean): StepExpectation[] {
  const { error, structured, is_error = false } = expect;
  const structuredOf = (seen: Observation): Output | string | undefined =>
    seen.structured === null ? 'no structuredContent' : seen.structured;
  const messageOf = ({ rpcError: seen }: Observation): Output | string | undefined =>
    seen === null ? 'no error' : seen && outputOf(seen.message);
  return [
    tool === undefined || error ? rpcError(error?.code, clean) : isError(is_error),
    ...(error?.message ? [text('error message', error.message, messageOf, clean)] : []),
    ...(structured ? [text('structured', structuredMatcher(structured), structuredOf, clean)] : []),
    ...declared(expect, clean),
  ];
}

function inSession(request: CallRequest, index: number, clean: Clean): StepExpectation[] {
  return ofRequest(request, request.expect ?? {}, clean).map((expectation) => ({
    what: `step ${index + 1} ${expectation.what}`,
    expected: expectation.expected,
    test: ({ replies }) => expectation.test(replies?.[index] ?? {}),
  }));
}

function rpcError(code: number | undefined, clean: Clean): StepExpectation {
  return single(
    'error',
    code === undefined ? 'none' : `code ${code}`,
    (observation) => observation.rpcError,
    (seen) => ({
      ok: seen?.code === code,
      observed: seen ? `code ${seen.code}: ${shorten(clean(seen.message))}` : 'none',
    }),
  );
}

function declared(expect: Expect, clean: Clean): StepExpectation[] {
  const { files = {}, workspace, skill, max_tool_calls } = expect;
  const texts = (['stdout', 'stderr', 'response'] as const).flatMap((name) => {
    const matcher = expect[name];
    return matcher ? [text(name, matcher, (observation) => observation[name], clean)] : [];
  });
  return [
    ...texts,
    ...Object.entries(files).map(([path, wanted]) => file(path, wanted, clean)),
    ...(workspace === undefined ? [] : [changes(workspace)]),
    ...(skill === undefined ? [] : [skillUse(skill)]),
    ...(max_tool_calls === undefined ? [] : [toolCalls(max_tool_calls)]),
  ];
}

function single<Part>(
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

function exit(expected: NonNullable<Expect['exit']>): StepExpectation {
  return single(
    'exit',
    String(expected),
    (observation) => observation.exit,
    (code, { signal }) => ({
      ok: exitHolds(expected, { exit: code, signal }),
      observed: describeExit({ exit: code, signal }),
    }),
  );
}

function isError(expected: boolean): StepExpectation {
  return single(
    'is_error',
    String(expected),
    (observation) => observation.isError,
    (seen) => ({ ok: seen === expected, observed: String(seen) }),
  );
}

function presence({ action, present: expected }: HostStep): StepExpectation {
  const word = (present?: boolean): string => (present ? 'the release is there' : 'the release is not there');
  return single(
    action,
    word(expected),
    (observation) => observation.present,
    (seen, { saw }) => ({ ok: seen === expected, observed: saw ?? word(seen) }),
  );
}

function text(
  what: string,
  matcher: Matcher,
  pick: (observation: Observation) => Output | string | undefined,
  clean: Clean,
): StepExpectation {
  return {
    what,
    expected: describeMatcher(matcher, clean),
    test(observation) {
      const output = pick(observation);
      return output === undefined ? undefined : matchOutput(matcher, output, clean);
    },
  };
}

/** A text in place of the output says why there is none. */
function matchOutput(matcher: Matcher, output: Output | string, clean: Clean): Observed[] {
  if (typeof output === 'string')
    return describeMatcher(matcher, clean).map(() => ({ ok: false, observed: output }));
  return matchText(matcher, output.text, clean).map(({ key, observed, ok }) =>
    output.overflow === undefined || (!ok && FAILS_ON_A_PART.has(key))
      ? { observed, ok }
      : { observed: `${output.bytes} bytes, of which only the start and the end were seen`, ok: null },
  );
}

/** Where `key` is a glob, every file that it matches must meet the matcher. */
function file(key: string, wanted: 'exists' | 'absent' | Matcher, clean: Clean): StepExpectation {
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
  const expected = describeMatcher(wanted, clean);
  return {
    what,
    expected,
    test({ files }) {
      const byFile = files?.[key]?.map(([path, state]) =>
        matchOutput(wanted, state === 'other' ? 'not a readable file of the workspace' : state, clean).map(
          ({ ok, observed }) => ({ ok, observed: path === key ? observed : `${path}: ${observed}` }),
        ),
      );
      return byFile?.reduce((worst, rows) =>
        worst.map((row, index) => (row.ok === false || rows[index]?.ok ? row : (rows[index] ?? row))),
      );
    },
  };
}

function changes(workspace: NonNullable<Expect['workspace']>): StepExpectation {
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

function skillUse(expected: 'used' | 'unused'): StepExpectation {
  return single(
    'skill',
    expected,
    (observation) => observation.skillUsed,
    (used) => {
      const observed = used ? 'used' : 'unused';
      return { ok: observed === expected, observed };
    },
  );
}

function toolCalls(most: number): StepExpectation {
  return single(
    'tool calls',
    `at most ${most}`,
    (observation) => observation.toolCalls,
    (calls) => ({ ok: calls <= most, observed: count(calls, 'call') }),
  );
}
