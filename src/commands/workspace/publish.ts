import type { PublishAnswer } from '../../publish/answers/publish.js';
import type { WorkspaceAnswer } from '../../publish/answers/workspace.js';
import { publish as publishOne, publishAll, type PublishOptions } from '../publish.js';
import { forOneOrMany } from './each.js';
import { withMembers } from './members.js';

/** Publishes the very archives that the gate is open for, reads each back, and signs what it saw. */
export const publish = forOneOrMany<PublishOptions, PublishAnswer, WorkspaceAnswer<PublishAnswer>>(
  publishOne,
  (options) =>
    withMembers(options, { scripts: false }, async (members): Promise<WorkspaceAnswer<PublishAnswer>> => {
      const packages = await publishAll(
        members.map((member) => member.options),
        options,
        true,
      );
      const error = packages.find((answer) => answer.error)?.error;
      return { ok: packages.every(({ ok }) => ok), packages, ...(error && { error }) };
    }),
);
