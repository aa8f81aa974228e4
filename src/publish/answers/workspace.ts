import type { ErrorFields } from '../../core/errors.js';

/** What a command answers for the members of a workspace. */
export interface WorkspaceAnswer<Answer> {
  /** No member's answer is a no or an error. */
  ok: boolean;
  /** Dependencies first. */
  packages: (Answer | MemberError)[];
  /** Set when the job could not be done for some member. */
  error?: ErrorFields;
}

/** Stands in for the answer of a member for which the command was refused or broke. */
export interface MemberError {
  ok: false;
  subject: { name: string; version: string | null };
  error: ErrorFields;
}

/** Added to a command's answer at a workspace's root, when it was not asked for the members. */
export interface RootNotice {
  notice?: string;
}

export function isMemberError<Answer extends object>(item: Answer | MemberError): item is MemberError {
  return 'subject' in item && !('digest' in item.subject);
}
