import type { Case, Observed, Step } from '../core/generated/types.js';
import { type Observation, type Outcome, outputOf, type PartialCause } from '../core/observation.js';
import { needsModel } from '../plan/behavior.js';
import type { Workspace } from './workspace/host.js';
import { attempt, type TrialContext } from './attempt.js';

export interface Controlled {
  outcome: Outcome;
  control?: Observed['control'];
}

const PASSES_WITHOUT: PartialCause = {
  reason: 'vacuous',
  detail: 'it also passes with the release absent, so it proves nothing about the release',
  next: 'Expect something that only the release does: its output, or its own exit code. Drop `|| true` and `!`.',
};

const SCRIPT_PASSES_WITHOUT: PartialCause = {
  ...PASSES_WITHOUT,
  next: "Expect something that only the release does, such as a hook's words in the `transcript`. If the case shows that a hook stays out of the way, set `control: false`.",
};

const HOLDS_ALREADY: PartialCause = {
  reason: 'vacuous',
  detail: 'its expectations already hold on the untouched workspace, so an agent that does nothing passes',
  next: 'Expect something that only the work brings about: a file, a `then` command or the response.',
};

const EXPECTS_NOTHING: PartialCause = {
  reason: 'vacuous',
  detail: 'it expects nothing, so it passes whatever the agent does',
  next: 'Say what must not happen, such as `skill: unused` or `workspace: unchanged`.',
};

/** Runs a passed case again without the release: its control. If that passes too, the case proves nothing. */
export async function applyControl(
  testCase: Case,
  outcome: Outcome,
  trialContext: TrialContext,
): Promise<Controlled> {
  const isPrompt = needsModel(testCase);
  if (testCase.control === false)
    return noting(outcome, 'Its control is off: it may pass without the release.');
  const wouldPass = outcome.result === 'pass' || outcome.partialReason?.reason === 'manual';
  if (!testCase.control || !wouldPass) return { outcome };
  if (isPrompt && testCase.kind === 'negative') {
    if (testCase.steps.every(expectsNothing))
      return { outcome: { ...outcome, result: 'partial', partialReason: EXPECTS_NOTHING } };
    return noting(outcome, 'A negative prompt has no control: an agent that does nothing may pass it.');
  }

  const checked = { ...testCase, steps: testCase.steps.filter(({ type }) => type !== 'ask') };
  const { outcome: control } = isPrompt
    ? await attempt(checked, 'subject', trialContext, withIdleAgent)
    : await attempt(checked, 'absent', trialContext);
  if (control.result === 'fail') return { outcome, control: 'failed' };
  if (control.partialReason)
    return { outcome: { ...outcome, result: 'partial', partialReason: control.partialReason } };
  const partialReason = isPrompt
    ? HOLDS_ALREADY
    : testCase.steps[0]?.type === 'prompt'
      ? SCRIPT_PASSES_WITHOUT
      : PASSES_WITHOUT;
  return { outcome: { ...outcome, result: 'partial', partialReason }, control: 'passed' };
}

function expectsNothing(step: Step): boolean {
  return step.type === 'prompt' && Object.keys(step.expect).every((key) => key === 'exit');
}

function noting(outcome: Outcome, untested: string): Controlled {
  return { outcome: { ...outcome, untested: [...outcome.untested, untested] } };
}

async function withIdleAgent(workspace: Workspace, step: Step): Promise<Observation> {
  if (step.type !== 'prompt') return workspace.perform(step);
  const untouched = await workspace.perform({ type: 'exec', command: 'true', expect: step.expect });
  return {
    ...untouched,
    response: outputOf(''),
    transcript: outputOf(''),
    skillsUsed: [],
    calls: [],
    toolCalls: 0,
  };
}
