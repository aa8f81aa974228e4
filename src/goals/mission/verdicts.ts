// The verdict files of a mission's evals. Each is recorded once, with the tree on which it was first read.
import { join } from 'node:path';
import { findYaml } from '../../plan/config/find-yaml.js';
import { parseYaml, validateYaml } from '../../plan/config/yaml.js';
import { digestOfJson, shortDigest } from '../../core/digest.js';
import { shownPath } from '../../core/folders.js';
import type { MissionEval, MissionVerdictFile, Verdict } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';
import { readText } from '../../core/read-text.js';
import { cutMiddle } from '../../core/text.js';
import { foldLedger } from '../../ledger/fold.js';
import { predicateOf } from '../../ledger/records/known-types.js';
import { statementSubject } from '../../ledger/records/statement.js';
import { maskKnownSecrets } from '../../core/redact/patterns.js';
import type { CheckContext } from '../run-checks.js';
import { failed, passed, pending } from './observations.js';

const FOLDER = '.mission/evals';
const REASON_CHARACTERS = 2000;

/** What an eval's verdict file says of this tree. It rejects when the file is not in the format. */
export async function observeVerdict(context: CheckContext, source: MissionEval): Promise<Observation> {
  const { dir, cwd } = context.project;
  const stem = join(dir, FOLDER, `${source.name}.result`);
  const path = findYaml(stem, cwd);
  const shownAs = shownPath(cwd, path ?? `${stem}.yaml`);
  if (!path)
    return pending(
      'manual',
      `the ${source.type} eval has no verdict yet`,
      `Write passed: true or false to ${shownAs}`,
    );

  const text = await readText(path, shownAs);
  const { value } = validateYaml(parseYaml(text, shownAs), 'mission-verdict');
  const now = verdictOf(context, source, value, await context.writer.store(maskKnownSecrets(text)));
  const first = await firstReading(context, now);
  if (
    first.release_or_commit.digest !== now.release_or_commit.digest ||
    first.case.digest !== now.case.digest
  ) {
    const tree = shortDigest(first.release_or_commit.digest);
    const detail = `the verdict is stale: it was first read on tree ${tree}, and the work has changed since`;
    return pending('manual', detail, `Evaluate again, and update ${shownAs} (its evaluated_at, at least).`);
  }
  const said = `${value.evaluated_by ?? shownAs} says`;
  const reason = value.reason?.trim() ? `: ${value.reason.trim().replace(/\.$/, '')}` : '';
  return value.passed ? passed(`${said} yes${reason}`) : failed('verdict-no', `${said} no${reason}`);
}

function verdictOf(
  { snapshot }: CheckContext,
  source: MissionEval,
  said: MissionVerdictFile,
  file: string,
): Verdict {
  return {
    date: new Date().toISOString(),
    release_or_commit: snapshot.release,
    case: { id: `mission/eval/${source.name}`, digest: digestOfJson(source) },
    passed: said.passed,
    reason: cutMiddle(maskKnownSecrets(said.reason ?? 'no reason was given'), REASON_CHARACTERS),
    // Whoever wrote the file signed nothing.
    self_claimed: true,
    evidence: { file },
  };
}

/** The earliest record of the same file for the same eval. Where there is none, `verdict` is appended as that. */
async function firstReading({ project, writer }: CheckContext, verdict: Verdict): Promise<Verdict> {
  const isSame = (other?: Verdict): boolean =>
    other?.case.id === verdict.case.id && other.evidence?.['file'] === verdict.evidence?.['file'];
  const fold = foldLedger<Verdict | undefined>(project.goalsLedger, {
    trust: 'anyone',
    keep: (type) => type === 'verdict',
    start: () => undefined,
    step: (found, entry) => found ?? [predicateOf(entry, 'verdict')].find(isSame),
  });
  let first = verdict;
  await writer.appendIf(fold, (found) => {
    first = found ?? verdict;
    return found
      ? []
      : [{ type: 'verdict', subject: statementSubject(verdict.release_or_commit), predicate: verdict }];
  });
  return first;
}
