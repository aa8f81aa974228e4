import { stripVTControlCharacters } from 'node:util';
import type { Project } from '../plan/config/project.js';
import { HarnessError } from '../core/errors.js';
import type { Case, InspectStep, Result } from '../core/generated/types.js';
import type { Observation } from '../core/observation.js';
import { cutMiddle } from '../core/text.js';
import type { Writer } from '../ledger/writer.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import type { Snapshot } from './snapshot.js';
import { cleanerFor, runInPlace, statusesOf } from './workspace.js';

/** A tree to check, and where the results go. */
export interface Site {
  project: Project;
  writer: Writer;
  snapshot: Snapshot;
  signal?: AbortSignal;
}

/** What a case of one step came to. */
export interface Settled {
  /** Null when it was not shown either way. */
  passed: boolean | null;
  /** What was seen, fit to record. Further lines are the end of a failed command's output. */
  detail: string;
  /** Raw. */
  stdout: string;
  /** Whether the tree was no longer the snapshot afterwards. */
  treeChanged: boolean;
}

const TAIL_LINES = 8;
const LINE_CHARACTERS = 200;
const STACK_FRAME = /^\s+at .*:\d+\)?$/;

/** Runs and records the cases in order, and answers by their ids. It rejects on a harness error. */
export async function settle(
  { project, writer, snapshot, signal }: Site,
  cases: readonly Case[],
  inspect?: (step: InspectStep) => Promise<Observation>,
): Promise<Map<string, Settled>> {
  const runs = await runInPlace(project, writer, snapshot, cases, { inspect, signal });
  const clean = cleanerFor(project);
  return new Map(
    runs.map(({ result, observations: [observation = {}] }) => [
      result.case_id_or_command.id,
      {
        passed: result.result === 'partial' ? null : result.result === 'pass',
        detail: detailOf(result, observation, clean),
        stdout: observation.stdout?.text ?? '',
        treeChanged: observation.partialReason?.reason === 'tree-changed',
      },
    ]),
  );
}

/** A failure is not retried away: a pass is withdrawn when its case has also failed on the same tree. */
export async function withdrawFlaky(
  { project, snapshot }: Site,
  cases: readonly Case[],
  settled: Map<string, Settled>,
): Promise<void> {
  const passes = cases.filter(({ id }) => settled.get(id)?.passed);
  if (passes.length === 0) return;
  for (const { id, reason } of await statusesOf(project, snapshot, passes)) {
    const detail = `${reason} on this same tree. It counts again once the tree changes.`;
    if (reason.startsWith('flaky')) settled.set(id, { passed: null, detail, stdout: '', treeChanged: false });
  }
}

function detailOf({ result, reason, observed_evidence }: Result, seen: Observation, clean: Cleaner): string {
  const { detail = 'nothing was shown', next = '', checks, findings } = observed_evidence;
  if (reason === 'harness') throw new HarnessError(detail, next);
  if (result === 'partial') return next ? `${detail}. ${next}` : detail;
  if (findings.length > 0) return findings.map(({ message, fix }) => `${message}. ${fix}`.trim()).join('\n');
  if (seen.exit === undefined) return clean(seen.saw ?? 'passed');
  if (result === 'pass') return 'exit 0';
  const ending = seen.timedOut
    ? `timed out, and was expected ${checks[0]?.expected}`
    : `exit ${checks[0]?.observed}`;
  const tails = [seen.stdout, seen.stderr].map((output) => tailOf(clean(output?.text ?? '')));
  return [ending, ...tails].filter(Boolean).join('\n');
}

/** The last lines, where a command usually says what went wrong. */
function tailOf(text: string): string {
  return text
    .trimEnd()
    .split(/[\r\n]+/)
    .slice(-10 * TAIL_LINES)
    .map((line) => stripVTControlCharacters(cutMiddle(line, LINE_CHARACTERS).replaceAll('\n', ' ')))
    .filter((line) => line.trim() !== '' && !STACK_FRAME.test(line))
    .slice(-TAIL_LINES)
    .join('\n');
}
