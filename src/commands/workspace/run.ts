import { ProofError } from '../../core/errors.js';
import { requireCount } from '../../core/option-checks.js';
import type { GateAnswer, RunAnswer } from '../../publish/answers/release.js';
import type { WorkspaceAnswer } from '../../publish/answers/workspace.js';
import { checkSelection } from '../../run/select.js';
import { gate } from '../gate.js';
import { run as runPackage, type RunOptions as PackageOptions } from '../run.js';
import { needsBump } from '../shared/sibling-warnings.js';
import { forEachMember, forOneOrMany } from './each.js';
import { type ChosenMember, withMembers } from './members.js';

export interface RunOptions extends PackageOptions {
  /** With `workspaces` or `workspace`: pass over each member whose gate is open for its current bytes. */
  changed?: boolean;
}

/** Runs the cases of one release, or of each member of a workspace, and appends the results. */
export const run = forOneOrMany(runOne, runMembers);

async function runOne(options: RunOptions): Promise<RunAnswer> {
  if (options.changed) {
    throw new ProofError('usage', '--changed chooses among the members of a workspace', 'Add --workspaces.');
  }
  const answer = await runPackage(options);
  const hasFailed = answer.records.some(
    ({ result, layer, arm }) => result === 'fail' && layer !== 'package' && !arm,
  );
  return hasFailed ? { ...answer, warnings: answer.warnings.map(needsBump) } : answer;
}

async function runMembers(options: RunOptions): Promise<WorkspaceAnswer<RunAnswer>> {
  checkSelection(options);
  requireCount('jobs', options.jobs);
  return withMembers(options, { scripts: !options.dryRun }, async (members) => {
    const unselected: ProofError[] = [];
    const answer = await forEachMember(members, options.signal, async (member) => {
      const unchanged = options.changed ? await answerIfProved(member) : undefined;
      return (
        unchanged ??
        runOne({ ...member.options, changed: false }).catch(async (error: unknown) => {
          // One member may lack the cases that --only or --layer asks for.
          if (!(error instanceof ProofError) || error.code !== 'nothing-selected') throw error;
          unselected.push(error);
          return notRun(await gate(member.options), 'unselected');
        })
      );
    });
    if (unselected[0] && unselected.length === members.length) throw unselected[0];
    return answer;
  });
}

async function answerIfProved(member: ChosenMember<RunOptions>): Promise<RunAnswer | undefined> {
  const answer = await gate(member.options);
  const isProved =
    answer.ok && answer.claims.every(({ status }) => status === 'verified' || status === 'waived');
  return isProved ? notRun(answer, 'unchanged') : undefined;
}

function notRun({ subject, ledger }: GateAnswer, why: RunAnswer['not_run']): RunAnswer {
  const nothing = {
    records: [],
    planned: [],
    skipped: [],
    waived: [],
    empty_layers: [],
    warnings: [],
    run: null,
  };
  return { ok: true, subject, not_run: why, ...nothing, ledger };
}
