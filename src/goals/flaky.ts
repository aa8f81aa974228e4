// The rule that all kinds of goal share: running a failed command again does not turn it into a pass.
import { digestOfJson } from '../core/digest.js';
import type { Digest, Result } from '../core/generated/types.js';
import { type Fold, foldLedger } from '../ledger/fold.js';
import { predicateOf } from '../ledger/records/known-types.js';
import type { Project } from '../plan/config/project.js';
import { requireIntact } from './access.js';
import type { CheckOutcome } from './run-checks.js';

const FLAKY =
  'flaky: it passed now, and failed before on these same files. It counts again once they change.';

/** The inputs of every run that failed. */
export function foldFailures({ goalsLedger }: Project): Fold<Set<Digest>> {
  return foldLedger(goalsLedger, {
    trust: 'anyone',
    keep: (type) => type === 'result',
    start: () => new Set<Digest>(),
    step(failures, entry) {
      const result = predicateOf(entry, 'result');
      return result?.result === 'fail' ? failures.add(inputsOf(result)) : failures;
    },
  });
}

/** Takes back each pass among the outcomes whose command has also failed on the same files. */
export async function withdrawFlaky(
  project: Project,
  outcomes: readonly CheckOutcome[],
  failures = foldFailures(project),
): Promise<void> {
  // A look at files is left alone: ignored files, verdicts and git's history change while the tree stays the same.
  const passes = outcomes.filter(({ passed, observation }) => passed && observation.exit !== undefined);
  if (passes.length === 0) return;
  const { state: failed, reading } = await failures.read();
  requireIntact(project, reading);
  for (const outcome of passes) {
    if (failed.has(inputsOf(outcome.result)) || failed.has(inputsOf(outcome.result, true)))
      Object.assign(outcome, { passed: null, detail: FLAKY });
  }
}

/**
 * The same for each run of a command on a tree, whatever its id and time limit. The boundary names any other folder
 * or files that it depends on. A time-out counts only against that very case, which may pass when given more time.
 */
export function inputsOf(
  result: Result,
  timedOut = result.observed_evidence.checks[0]?.what === 'time',
): Digest {
  const { command, digest } = result.case_id_or_command;
  return digestOfJson([
    result.release_or_commit.digest,
    timedOut ? digest : command,
    result.untested_boundary,
  ]);
}
