import { formatDuration } from '../core/duration.js';
import type { Case, Check, Finding, Step } from '../core/generated/types.js';
import { formatLimit, LIMITS } from '../core/limits.js';
import type { Observation, Outcome, PartialCause } from '../core/observation.js';
import { hasErrors } from '../core/wording.js';
import type { Clean } from './excerpt.js';
import type { SeenSnapshot } from './expectation.js';
import { expectationsOf } from './step-expectations.js';

/** The result of one step. */
export interface StepOutcome {
  observation: Observation;
  checks: (Check & { snapshot?: SeenSnapshot })[];
  findings: Finding[];
  partialReason?: PartialCause;
  failed: boolean;
}

const TRUNCATED: PartialCause = {
  reason: 'truncated',
  detail: `an expectation could not see all of an output, which is past ${formatLimit(LIMITS.outputBytes)}`,
  next: 'Reduce the output inside the command, for example with grep, wc or sha256sum.',
};

const NOTHING_OBSERVED: PartialCause = {
  reason: 'not-shown',
  detail: 'the host has none of the steps that this case observes',
  next: 'Give the host a `list` or an `invoke` command.',
};

/** Expectations are matched on the raw text; `clean` is for what is quoted from it. */
export function evaluateStep(
  testCase: Case,
  index: number,
  observation: Observation,
  clean: Clean,
): StepOutcome {
  const step = testCase.steps[index] as Step;
  const findings = (observation.findings ?? []).map((finding): Finding =>
    testCase.strict ? { ...finding, severity: 'error' } : finding,
  );
  const foundErrors = hasErrors(findings);
  const checks = observation.timedOut
    ? [
        {
          what: 'time',
          expected: `to end within ${formatDuration(testCase.timeout_ms)}`,
          observed: 'timed out',
          ok: false,
        },
      ]
    : checksOf(testCase, index, observation, foundErrors, clean);
  return {
    observation,
    checks: checks.map((check) => ({ ...check, ...labelled(step, index, check) })),
    findings,
    partialReason:
      observation.partialReason ?? (checks.some(({ ok }) => ok === null) ? TRUNCATED : undefined),
    failed: foundErrors || checks.some(({ ok }) => ok === false),
  };
}

/** Decides a trial. A trial stops at the first step that fails or is partial, so `steps` may be short. */
export function evaluate(testCase: Case, steps: readonly StepOutcome[]): Outcome {
  const checks = steps.flatMap((step) => step.checks);
  const findings = steps.flatMap((step) => step.findings);
  const skipped = testCase.steps.slice(steps.length).map(nameOf);
  const untested = [
    ...steps.flatMap(({ observation }) => observation.untested ?? []),
    ...(skipped.length > 0 ? [`Not reached: ${skipped.join(', ')}.`] : []),
  ];
  if (steps.some(({ failed }) => failed)) return { result: 'fail', checks, findings, untested };

  const observedNothing =
    skipped.length > 0 || (checks.length === 0 && !testCase.steps.some(isDecidedByFindings));
  const partialReason =
    steps.find((step) => step.partialReason)?.partialReason ??
    (observedNothing ? NOTHING_OBSERVED : undefined);
  return { result: partialReason ? 'partial' : 'pass', partialReason, checks, findings, untested };
}

/** Every expectation of a case, in words. */
export function describeExpectations(testCase: Case, clean: Clean): string[] {
  return testCase.steps.flatMap((step, index) => {
    if (step.type === 'ask') return step.questions.map((question) => `review: ${question}`);
    if (isDecidedByFindings(step))
      return [`${nameOf(step)}: no ${testCase.strict ? 'finding' : 'error finding'}`];
    return expectationsOf(testCase, index, clean).flatMap(({ what, expected }) =>
      expected
        .map((words) => labelled(step, index, { what, expected: words }))
        .map((said) => `${said.what}: ${said.expected}`),
    );
  });
}

function checksOf(
  testCase: Case,
  index: number,
  observation: Observation,
  foundErrors: boolean,
  clean: Clean,
): Check[] {
  const step = testCase.steps[index] as Step;
  // A host's findings already say why the release is not as expected, and a waiver can name them.
  if (step.type === 'host' && foundErrors) return [];
  const mayBeUnobserved = foundErrors || step.type === 'host' || observation.partialReason !== undefined;
  return expectationsOf(testCase, index, clean).flatMap((expectation) => {
    const results = expectation.test(observation);
    if (!results && mayBeUnobserved) return [];
    return expectation.expected.map((expected, row) => ({
      what: expectation.what,
      expected,
      ...(results?.[row] ?? { observed: 'nothing was observed', ok: false }),
    }));
  });
}

function isDecidedByFindings(step: Step): boolean {
  return step.type === 'inspect' || (step.type === 'host' && step.present === undefined);
}

type Expected = Pick<Check, 'what' | 'expected'>;

/** A record names only the case's first command, so the exit of a later one says whose it is. */
function labelled(step: Step, index: number, { what, expected }: Expected): Expected {
  const label = labelOf(step, index, what);
  return {
    what: label,
    expected: label !== what && what === 'exit' ? `${expected} from ${nameOf(step)}` : expected,
  };
}

/** A command after the first step is one of the case's `then`. */
export function labelOf(step: Step, index: number, what: string): string {
  return step.type === 'exec' && index > 0 ? `then ${index} ${what}` : what;
}

function nameOf(step: Step): string {
  switch (step.type) {
    case 'exec':
      return `\`${[step.command].flat().join(' ').trim()}\``;
    case 'inspect':
      return step.inspector;
    case 'host':
      return step.action;
    case 'ask':
      return 'the review';
    default:
      return `the ${step.type}`;
  }
}
