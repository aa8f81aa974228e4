import { ProofError } from '../../../core/errors.js';
import type { CriterionSpec, ReviewVerdict } from '../../../core/generated/types.js';

/** What a caller says of a criterion, before any command has run. */
export type Statement = Omit<ReviewVerdict, 'criterion_id'>;

/** When a caller says that a criterion passed, its verify_command is run to check that. */
export function commandToRun(spec: CriterionSpec, { status }: Statement): string | undefined {
  return status === 'passed' ? spec.verify_command : undefined;
}

export function requireEvidence(spec: CriterionSpec, statement: Statement): void {
  const { status, evidence = '' } = statement;
  if (evidence.trim() || commandToRun(spec, statement) || (status !== 'passed' && status !== 'failed'))
    return;
  const next = 'Give what you saw as evidence: output, quoted lines or a response.';
  throw new ProofError(
    'evidence-required',
    `criterion "${spec.id}" cannot be ${status} with no evidence`,
    next,
  );
}

export function requireStrongEvidence({ id }: CriterionSpec, { evidence_type = 'text' }: Statement): void {
  if (evidence_type !== 'text') return;
  const next = 'Check it yourself, and give evidence_type command, file or url.';
  throw new ProofError('low-confidence-evidence', `text evidence cannot confirm criterion "${id}"`, next);
}

/** The command that `run_and_validate` runs. A verify_command always runs as written, in the project's folder. */
export function chooseCommand(
  { id, verify_command }: CriterionSpec,
  given?: string,
  folder?: string,
): string {
  const command = verify_command ?? given;
  if (command === undefined) {
    throw new ProofError('command-required', `criterion "${id}" has no verify_command`, 'Give a command.');
  }
  if (verify_command !== undefined && (folder || (given ?? command).trim() !== command.trim())) {
    const message = `criterion "${id}" is decided by its verify_command alone: ${command}`;
    throw new ProofError('command-locked', message, 'Call again with no command and no cwd.');
  }
  return command;
}
