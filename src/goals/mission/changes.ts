// A mission can be made to pass by editing the mission or a verdict. So each evaluation is recorded, and the next ones
// say what has changed since it failed.
import { digestOfJson } from '../../core/digest.js';
import type { Digest, Verdict } from '../../core/generated/types.js';
import { foldLedger } from '../../ledger/fold.js';
import { describeChanges, type FileList, fileListOf } from '../../ledger/records/file-list.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { readJsonEvidence } from '../../ledger/records/read.js';
import { statementSubject } from '../../ledger/records/statement.js';
import type { MissionCriterion } from '../answers/mission.js';
import { projectKeyOf } from '../locate.js';
import { type CheckContext, cleanerFor } from '../run-checks.js';
import type { Binding } from './binding.js';

/** One criterion in one evaluation. */
interface Evaluated {
  criterion: string;
  status: MissionCriterion['status'];
  /** What decided it, in words. */
  check: string;
  byVerdict: boolean;
}

/** Records this evaluation, and lists how it differs from the last failing ones. */
export async function recordEvaluation(
  context: CheckContext,
  bindings: readonly Binding[],
  criteria: readonly MissionCriterion[],
): Promise<string[]> {
  const { project, writer, snapshot } = context;
  const clean = cleanerFor(project);
  const now = bindings.map((binding, index): Evaluated => ({
    criterion: clean(binding.criterion.trim()),
    status: criteria[index]?.status ?? 'pending',
    check: clean(describeCheck(binding)),
    byVerdict: binding.type === 'verdict',
  }));
  const files = fileListOf(snapshot.files);
  const passed = criteria.filter((criterion) => criterion.passed).length;
  const verdict: Verdict = {
    date: new Date().toISOString(),
    release_or_commit: snapshot.release,
    case: { id: `mission:${projectKeyOf(project)}`, digest: digestOfJson(now) },
    passed: passed === criteria.length,
    reason: `${passed}/${criteria.length} criteria passed`,
    self_claimed: true,
    evidence: {
      criteria: await writer.store(JSON.stringify(now)),
      files: await writer.store(JSON.stringify(files)),
    },
  };
  const changes = await changesSinceFailing(context, verdict.case.id, now, files);
  await writer.append([{ type: 'verdict', subject: statementSubject(snapshot.release), predicate: verdict }]);
  return changes;
}

/** It looks at all of the last failing evaluations in a row, so that a second failure does not hide an edit. */
async function changesSinceFailing(
  { project, snapshot }: CheckContext,
  id: string,
  now: readonly Evaluated[],
  files: FileList,
): Promise<string[]> {
  const { state: all, reading } = await foldLedger<Verdict[]>(project.goalsLedger, {
    trust: 'anyone',
    keep: (type) => type === 'verdict',
    start: () => [],
    step(found, entry) {
      const verdict = predicateOf(entry, 'verdict');
      if (verdict?.case.id === id) found.push(verdict);
      return found;
    },
  }).read();
  const read = <Value>(digest?: Digest): Promise<Value | undefined> =>
    readJsonEvidence<Value>(project.goalsLedger, digest, reading);
  const upToFailure = all.slice(0, all.findLastIndex(({ passed }) => !passed) + 1);
  const failing = upToFailure.slice(upToFailure.findLastIndex(({ passed }) => passed) + 1);

  const changes = new Set<string>();
  for (const { evidence, release_or_commit: tree } of failing) {
    for (const before of (await read<Evaluated[]>(evidence?.['criteria'])) ?? []) {
      const change = before.status !== 'pass' && describeChange(before, now, tree.digest === snapshot.digest);
      if (change) changes.add(change);
    }
  }
  const earlierFiles = await read<FileList>(failing.at(-1)?.evidence?.['files']);
  const edits = earlierFiles && describeChanges(earlierFiles, files);
  return [...changes, ...(edits ? [`files: ${edits}`] : [])];
}

function describeChange(
  before: Evaluated,
  now: readonly Evaluated[],
  isSameTree: boolean,
): string | undefined {
  const subject = `"${before.criterion}" ${before.status === 'fail' ? 'failed' : 'was pending'}`;
  const namesakes = now.filter(({ criterion }) => criterion === before.criterion);
  if (!namesakes[0]) return `${subject}, and has been removed or reworded`;
  const same = namesakes.find(({ check }) => check === before.check);
  // Giving an undecided criterion its first check is the advice that was printed.
  if (!same)
    return before.check
      ? `${subject} by ${before.check}, and is now decided by ${namesakes[0].check || 'nothing'}`
      : undefined;
  const isFlipped = before.byVerdict && before.status === 'fail' && same.status === 'pass' && isSameTree;
  return isFlipped ? `${subject}, and its verdict was changed to a pass on the same tree` : undefined;
}

function describeCheck(binding: Binding): string {
  switch (binding.type) {
    case 'command':
      return `the command \`${binding.command.trim()}\``;
    case 'path':
      if (binding.wanted === 'text') return `${binding.path} containing ${JSON.stringify(binding.text)}`;
      return `${binding.path} being ${binding.wanted === 'absent' ? 'absent' : 'there'}`;
    case 'verdict': {
      const { name, pass_criteria, description } = binding.source;
      return `the verdict on ${name} (${(pass_criteria ?? description)?.trim()})`;
    }
    case 'freshness':
      return 'the age of the design documents';
    case 'unbound':
      return '';
  }
}
