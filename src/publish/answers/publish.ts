import type { ErrorFields } from '../../core/errors.js';
import type { Digest, ReadBack, Release } from '../../core/generated/types.js';
import type { GateAnswer } from './release.js';
import type { RootNotice } from './workspace.js';

/** What became of one package. docs/commands.md explains each. */
export type PublishStatus =
  | 'published'
  | 'already-published'
  | 'unbumped'
  | 'ready'
  | 'gate-closed'
  | 'version-taken'
  | 'sibling-unpublished'
  | 'not-sent'
  | 'served-otherwise'
  | 'unconfirmed';

export interface PublishAnswer extends RootNotice {
  ok: boolean;
  status: PublishStatus;
  subject: Release;
  /** Of the archive that was, or would be, handed to npm. */
  sha256: Digest;
  /** What the registry served for this version when it was last asked. Null if it was not asked. */
  read_back: ReadBack | null;
  gate: GateAnswer;
  warnings: string[];
  /** Why the upload failed, or could not be confirmed. */
  error?: ErrorFields;
}
