import type { Assertion, CriterionSpec } from '../../core/generated/types.js';
import { scanProject, snapshotTree } from '../snapshot.js';
import { digestInputs } from './inputs.js';
import type { Journal } from './journal.js';
import type { Judgement } from './rules/decision.js';
import { commandToRun, type Statement } from './rules/evidence.js';
import { runCheck } from './run-check.js';

/** What to record for a caller's statement: the outcome of the verify_command if that decides, else the statement. */
export async function assertionFor(
  journal: Journal,
  spec: CriterionSpec,
  statement: Statement,
  signal?: AbortSignal,
): Promise<Assertion> {
  const command = commandToRun(spec, statement);
  if (command)
    return { ...(await runCheck(journal, spec, { command, signal })).assertion, note: statement.evidence };
  const { project } = journal;
  if (statement.status !== 'passed') return asStated(statement);
  return {
    ...asStated(statement),
    basis: digestInputs(project.dir, spec, (await scanProject(project)).digest),
  };
}

/** The same for a reviewer, whose verdict names the tree that it was given on. */
export async function judgementFor(
  journal: Journal,
  criterion: CriterionSpec,
  statement: Statement,
  signal?: AbortSignal,
): Promise<Judgement> {
  const command = commandToRun(criterion, statement);
  if (command) {
    const { assertion, release } = await runCheck(journal, criterion, { command, signal });
    return { criterion, verdict: { ...assertion, note: statement.evidence }, release };
  }
  const { dir, release } = await snapshotTree(journal.project, { signal });
  return {
    criterion,
    verdict: { ...asStated(statement), basis: digestInputs(dir, criterion, release.digest) },
    release,
  };
}

function asStated({ status, evidence, evidence_type }: Statement): Assertion {
  return { status, evidence, evidence_type: evidence_type ?? (evidence ? 'text' : undefined) };
}
