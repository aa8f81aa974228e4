import type { DriftAnswers, GoalJudgeAnswer } from '../answers/judge.js';
import { ProofError } from '../../core/errors.js';
import type { AccessOptions, PlaceOptions, Supplied } from '../../core/options.js';
import { openGoals, requireIntact } from '../access.js';
import { loadContract } from '../judge/contract.js';
import { blessingDraft, foldJudgeHistory, judgementDraft, keptTreeOf } from '../judge/history.js';
import { measureTree } from '../judge/measure.js';
import { reportOf } from '../judge/report.js';
import { checkDriftAnswers, suppliedReadings } from '../judge/supplied.js';
import { contractChanges } from '../judge/settings.js';
import { archiveOf, workingTree } from '../judge/trees.js';
import { compareWithBlessed } from '../judge/compare.js';
import { locateGoals } from '../locate.js';
import { cleanerFor } from '../run-checks.js';
import type { Cleaner } from '../../core/redact/cleaner.js';

export interface GoalJudgeOptions extends PlaceOptions, AccessOptions, Supplied {
  drift?: DriftAnswers;
  signal?: AbortSignal;
}

/** Measures the working tree under the blessed contract, compares it with the blessed state, and records one verdict. */
export async function goalJudge(options: GoalJudgeOptions = {}): Promise<GoalJudgeAnswer> {
  const { drift = {}, signal } = options;
  const project = await locateGoals(options);
  const written = await loadContract(project);
  const fold = foldJudgeHistory(project);
  const { state: history, reading } = await fold.read();
  requireIntact(project, reading);
  if (!history) {
    const next = 'Record a starting point with: proofledger goal bless [REF]';
    throw new ProofError('goal-unblessed', 'there is no blessed state to compare with', next);
  }
  const { contract } = history.blessing;
  const supplied = suppliedReadings(contract, options);
  checkDriftAnswers(drift);

  const writer = await openGoals(project, options);
  const snapshot = await workingTree(project, signal);
  const archive = await archiveOf(snapshot, signal);
  const state = await measureTree({ project, writer, snapshot, signal }, contract, supplied);

  // Another judge may have appended while the commands ran, so the verdict is made on the ledger as it is by then.
  let answer!: GoalJudgeAnswer;
  await writer.appendIf(fold, async (latest = history) => {
    if (contractChanges(contract, latest.blessing.contract).length > 0) {
      throw new ProofError(
        'goal-reblessed',
        'another contract was blessed while the commands ran',
        'Judge again.',
      );
    }
    const facts = compareWithBlessed(latest, state, drift, contractChanges(contract, written));
    answer = reportOf(facts, state.tree, keptTreeOf(project, latest.blessing));
    const { verdict, score, ok } = answer;
    const evidence = { report: await writer.store(cleanedJson(answer, cleanerFor(project))) };
    const judgement = judgementDraft(project, {
      state,
      blessing: latest.blessingId,
      verdict,
      score,
      progress: ok || facts.idle === 0,
      evidence,
    });
    if (!ok) return [judgement];
    const kept = { ...(archive && { archive: await writer.store(archive) }) };
    return [judgement, blessingDraft(project, { state, contract, by: 'judge', evidence: kept })];
  });
  return answer;
}

function cleanedJson(report: GoalJudgeAnswer, clean: Cleaner): string {
  return JSON.stringify(
    report,
    (_key, value: unknown) => (typeof value === 'string' ? clean(value) : value),
    2,
  );
}
