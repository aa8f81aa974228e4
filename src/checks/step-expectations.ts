import type { CallRequest, Case, Expect, HostStep, Step } from '../core/generated/types.js';
import { type Observation, type Output, outputOf } from '../core/observation.js';
import { agentExpectations } from './agent-expectations.js';
import { type Clean, shorten } from './excerpt.js';
import { describeExit, exitHolds } from './exit.js';
import { structuredMatcher } from './matcher.js';
import { changes, type Context, file, single, type StepExpectation, text } from './output-expectations.js';

/** The checks that a step makes unasked. */
const BY_DEFAULT = /^(?:step \d+ )?(exit|is_error|error)$/;

export function expectationsOf(
  { steps, always, snapshots }: Case,
  index: number,
  clean: Clean,
): StepExpectation[] {
  const step = steps[index] as Step;
  const context = { clean, snapshots };
  const also = index === 0 && always ? ofAlways(step, always, context) : [];
  return [...ofStep(step, context), ...also];
}

/** In a list of requests, what `always` expects of an answer holds for each answer. */
function ofAlways(step: Step, always: Expect, context: Context): StepExpectation[] {
  if (!('expect' in step)) return [];
  const { files, workspace, ...ofAnswer } = always;
  const twin =
    step.type === 'call' && Array.isArray(step.call)
      ? {
          ...step,
          call: step.call.map((each) => ({ ...each, expect: ofAnswer })),
          expect: { files, workspace },
        }
      : { ...step, expect: always };
  return ofStep(twin, context).filter(({ what }) => {
    const key = BY_DEFAULT.exec(what)?.[1];
    return key === undefined || key in always;
  });
}

function ofStep(step: Step, context: Context): StepExpectation[] {
  switch (step.type) {
    case 'exec':
    case 'prompt':
      return [exit(step.expect.exit ?? 0), ...declared(step.expect, context)];
    case 'call':
      return Array.isArray(step.call)
        ? [
            ...step.call.flatMap((request, index) => inSession(request, index, context)),
            ...declared(step.expect, context),
          ]
        : ofRequest(step.call, step.expect, context);
    case 'host':
      return step.present === undefined ? [] : [presence(step)];
    case 'inspect':
    case 'ask':
      return [];
  }
}

function ofRequest({ tool }: CallRequest, expect: Expect, context: Context): StepExpectation[] {
  const { error, structured, is_error = false } = expect;
  const structuredOf = (seen: Observation): Output | string | undefined =>
    seen.structured === null ? 'no structuredContent' : seen.structured;
  const messageOf = ({ rpcError: seen }: Observation): Output | string | undefined =>
    seen === null ? 'no error' : seen && outputOf(seen.message);
  return [
    tool === undefined || error ? rpcError(error?.code, context) : isError(is_error),
    ...(error?.message ? [text('error message', error.message, messageOf, context)] : []),
    ...(structured ? [text('structured', structuredMatcher(structured), structuredOf, context)] : []),
    ...declared(expect, context),
  ];
}

function inSession(request: CallRequest, index: number, context: Context): StepExpectation[] {
  return ofRequest(request, request.expect ?? {}, context).map((expectation) => ({
    what: `step ${index + 1} ${expectation.what}`,
    expected: expectation.expected,
    test: ({ replies }) => expectation.test(replies?.[index] ?? {}),
  }));
}

function rpcError(code: number | undefined, context: Context): StepExpectation {
  return single(
    'error',
    code === undefined ? 'none' : `code ${code}`,
    (observation) => observation.rpcError,
    (seen) => ({
      ok: seen?.code === code,
      observed: seen ? `code ${seen.code}: ${shorten(context.clean(seen.message))}` : 'none',
    }),
  );
}

function declared(expect: Expect, context: Context): StepExpectation[] {
  const { files = {}, workspace } = expect;
  const texts = (['stdout', 'stderr', 'response', 'transcript'] as const).flatMap((name) => {
    const matcher = expect[name];
    return matcher ? [text(name, matcher, (observation) => observation[name], context)] : [];
  });
  return [
    ...texts,
    ...Object.entries(files).map(([path, wanted]) => file(path, wanted, context)),
    ...(workspace === undefined ? [] : [changes(workspace)]),
    ...agentExpectations(expect, context),
  ];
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
