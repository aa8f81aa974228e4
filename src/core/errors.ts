/** The job could not be done. The command line prints it and exits with 2. */
export class ProofError extends Error {
  override readonly name: string = 'ProofError';
  /** A stable, kebab-case name for the cause. */
  readonly code: string;
  /** What the user can do about it. */
  readonly next: string;

  constructor(code: string, message: string, next: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.next = next;
  }
}

/** Something that the run needs is broken or missing. It says nothing about the release. */
export class HarnessError extends ProofError {
  override readonly name = 'HarnessError';

  constructor(message: string, next: string, options?: ErrorOptions) {
    super('harness', message, next, options);
  }
}

/** The ledger is damaged or untrusted. That is a no, so the command line exits with 1. */
export class UnsoundLedger extends ProofError {
  override readonly name = 'UnsoundLedger';
}

/** An error as plain JSON, in an answer or on stdout. */
export type ErrorFields = Pick<ProofError, 'code' | 'message' | 'next'>;

/** Whatever was thrown, with a code and a next step. */
export function explained(thrown: unknown): ProofError {
  if (thrown instanceof ProofError) return thrown;
  if (thrown instanceof Error && 'syscall' in thrown) {
    return new ProofError(
      'system',
      thrown.message,
      'Check the path, its permissions and the free disk space.',
    );
  }
  const next = 'This is a bug in proofledger. Please report it, with the output under PROOFLEDGER_DEBUG=1.';
  return new ProofError('internal', messageOf(thrown), next);
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function errnoOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

/** For `.catch()`: a path that is not there gives undefined, and any other failure still rejects. */
export function undefinedIfAbsent(error: unknown): undefined {
  const errno = errnoOf(error);
  if (errno === 'ENOENT' || errno === 'ENOTDIR') return undefined;
  throw error;
}
