import type { MissionCriterion } from '../answers/mission.js';
import { ProofError } from '../../core/errors.js';
import type { Case, InspectStep, Mission, Step } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';
import { VERSION } from '../../core/product.js';
import { throwHarnessFault } from '../check-detail.js';
import { withdrawFlaky } from '../flaky.js';
import { changedTheTree, type CheckContext, type CheckOutcome, goalCase, runChecks } from '../run-checks.js';
import { snapshotTree } from '../snapshot.js';
import { bindCriteria, type Binding, FRESHNESS, untestedIn } from './binding.js';
import { recordEvaluation } from './changes.js';
import { checkFreshness, type Freshness } from './freshness.js';
import { failed, passed, pending } from './observations.js';
import { observePath } from './paths.js';
import { observeVerdict } from './verdicts.js';

export interface Evaluation {
  criteria: MissionCriterion[];
  changes: string[];
  warnings: string[];
  untested: string[];
  /** The first verdict file that could not be read. Its criterion has failed, and the others were still evaluated. */
  error?: ProofError;
}

type Inspected = Exclude<Binding, { type: 'command' }>;

/** Decides every criterion in order, and records a result for each. An eval that several share is evaluated once. */
export async function evaluateCriteria(
  context: CheckContext,
  mission: Mission,
  timeoutMs?: number,
): Promise<Evaluation> {
  const bindings = bindCriteria(mission);
  const freshness = await checkFreshness(mission, context.project.dir);
  const cases = [...new Map(bindings.map((each, index) => [idOf(each, index), each]))].map(([id, binding]) =>
    goalCase(id, [stepOf(binding)], { untested: [boundaryOf(binding)], timeoutMs }),
  );

  let error: ProofError | undefined;
  const outcomes = await runInTurn(context, cases, async (current, binding) => {
    const observation = await observe(current, binding, freshness).catch((thrown: unknown) => {
      if (!(thrown instanceof ProofError) || !thrown.code.startsWith('file-')) throw thrown;
      error ??= thrown;
      return failed('verdict-format', `format error: ${thrown.message}`, thrown.next);
    });
    return { ...observation, command: binding.criterion };
  });

  await withdrawFlaky(context.project, [...outcomes.values()]);

  const criteria = bindings.map((binding, index): MissionCriterion => {
    const { passed: outcome = null, detail = 'it was not evaluated' } =
      outcomes.get(idOf(binding, index)) ?? {};
    return {
      criterion: binding.criterion,
      status: outcome === null ? 'pending' : outcome ? 'pass' : 'fail',
      passed: outcome === true,
      reason: binding.type === 'command' ? `\`${binding.command.trim()}\`: ${detail}` : detail,
    };
  });
  const changes = await recordEvaluation(context, bindings, criteria);
  return { criteria, changes, warnings: freshness.warnings, untested: untestedIn(mission, bindings), error };
}

/** A command that changes the tree spoils its own result only: the cases after it run on a new snapshot. */
async function runInTurn(
  context: CheckContext,
  cases: readonly Case[],
  inspect: (context: CheckContext, binding: Inspected) => Promise<Observation>,
): Promise<Map<string, CheckOutcome>> {
  const outcomes = new Map<string, CheckOutcome>();
  let current = context;
  for (const testCase of cases) {
    const hooks = { inspect: ({ settings }: InspectStep) => inspect(current, settings as Inspected) };
    for (const outcome of await runChecks(current, [testCase], hooks)) {
      throwHarnessFault(outcome.result);
      outcomes.set(testCase.id, outcome);
      if (changedTheTree(outcome))
        current = { ...context, snapshot: await snapshotTree(context.project, { signal: context.signal }) };
    }
  }
  return outcomes;
}

async function observe(
  context: CheckContext,
  binding: Inspected,
  { warnings, unknown }: Freshness,
): Promise<Observation> {
  const needsFreshness = binding.type === 'freshness' || binding.source?.name === FRESHNESS;
  if (needsFreshness && warnings.length > 0) return failed('design-stale', warnings.join('; '));
  switch (binding.type) {
    case 'path':
      return observePath(context.project.dir, binding);
    case 'verdict':
      return observeVerdict(context, binding.source);
    case 'freshness':
      return unknown ? pending('not-shown', unknown) : passed('no design document is older than the source');
    case 'unbound':
      return pending('manual', 'it needs manual verification, since no ref or eval decides it', binding.hint);
  }
}

function idOf({ source }: Binding, index: number): string {
  return source ? `mission/eval/${source.name}` : `mission/${index}`;
}

function stepOf(binding: Binding): Step {
  return binding.type === 'command'
    ? { type: 'exec', command: binding.command, expect: {} }
    : { type: 'inspect', inspector: binding.type, settings: binding, validators: { proofledger: VERSION } };
}

function boundaryOf({ type, source }: Binding): string {
  if (type === 'verdict') return 'Whether the verdict is right, and who wrote it.';
  const criteria = source?.pass_criteria?.trim();
  return criteria
    ? `Its pass_criteria, beyond the exit code: ${criteria}`
    : "Whether this check shows what the criterion's words say.";
}
