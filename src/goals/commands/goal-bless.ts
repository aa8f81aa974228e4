import type { GoalBlessAnswer } from '../answers/judge.js';
import type { GoalContract, MeasuredTree } from '../../core/generated/types.js';
import type { AccessOptions, PlaceOptions, Supplied } from '../../core/options.js';
import { openGoals } from '../access.js';
import { loadContract } from '../judge/contract.js';
import { blessingDraft, foldJudgeHistory, keptTreeOf } from '../judge/history.js';
import { measureTree } from '../judge/measure.js';
import { firedConditions } from '../judge/rules.js';
import { suppliedReadings } from '../judge/supplied.js';
import { contractChanges, resolveContract, thresholdWarnings } from '../judge/settings.js';
import { archiveOf, treeAt, workingTree } from '../judge/trees.js';
import { locateGoals } from '../locate.js';
import { withScratch } from '../../core/scratch.js';

export interface GoalBlessOptions extends PlaceOptions, AccessOptions, Supplied {
  /** A commit to bless. Default: the working tree. */
  ref?: string;
  signal?: AbortSignal;
}

const MEASURED_APART =
  'the commit was measured in a fresh checkout, with your installed packages but no other ignored file and no submodule';

/** Measures a tree, and records it with the contract as the starting point that `goalJudge` compares with. */
export async function goalBless(options: GoalBlessOptions = {}): Promise<GoalBlessAnswer> {
  const { ref, signal } = options;
  const project = await locateGoals(options);
  const contract = await loadContract(project);
  const supplied = suppliedReadings(contract, options);

  return withScratch(async (scratch) => {
    const snapshot = await (ref === undefined
      ? workingTree(project, signal)
      : treeAt(project, ref, scratch, signal));
    const writer = await openGoals(project, options);
    const archive = await archiveOf(snapshot, signal);
    const state = await measureTree({ project, writer, snapshot, signal }, contract, supplied);
    const evidence = { ...(archive && { archive: await writer.store(archive) }) };
    const blessing = { state, contract, by: 'bless', evidence } as const;

    let before = contract;
    await writer.appendIf(foldJudgeHistory(project), (history) => {
      before = history?.blessing.contract ?? contract;
      return [blessingDraft(project, blessing)];
    });
    return {
      goal: contract.goal,
      blessed: keptTreeOf(project, blessing),
      criteria: state.criteria,
      failures: state.failures,
      contractChanges: contractChanges(before, contract),
      warnings: [...warningsFor(contract, state), ...(snapshot.dir === project.dir ? [] : [MEASURED_APART])],
    };
  });
}

function warningsFor(contract: GoalContract, { criteria, failures }: MeasuredTree): string[] {
  const unread = contract.criteria.filter(({ measure }, index) => measure && criteria[index]?.value === null);
  return [
    ...thresholdWarnings(resolveContract(contract)),
    ...firedConditions(failures).map(
      (name) => `"${name}" fires already, so every candidate is rolled back until it holds`,
    ),
    ...unread.map(
      ({ name }) => `${name} has no value to compare candidates with; mend its command and bless again`,
    ),
  ];
}
