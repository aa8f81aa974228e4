import { digestOfJson } from '../../core/digest.js';
import type { Assertion, CriterionSpec, ExecStep, Release, Result } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';
import { cutMiddle } from '../../core/text.js';
import { snapshotTree } from '../snapshot.js';
import type { Ran } from '../workspace.js';
import { basisIn } from './basis.js';
import type { Journal } from './journal.js';

export interface CheckOptions {
  command: string;
  /** Relative to the project's folder. */
  folder?: string;
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Checked {
  assertion: Assertion;
  release: Release;
  output: { exitCode: number | null; stdout: string; stderr: string };
}

/** As much of a stream as an agent can use. The result's evidence holds more. */
const SHOWN_CHARACTERS = 16_000;
const STATUSES = { pass: 'passed', fail: 'failed', partial: 'blocked' } as const;
const UNTESTED = ['Whether the command shows all that the criterion describes.'];
const FLAKY =
  'flaky: it passed now, and failed before on these same files. It counts again once they change.';

/** Runs a criterion's command as a case, and records its result. */
export async function runCheck(
  journal: Journal,
  spec: CriterionSpec,
  options: CheckOptions,
): Promise<Checked> {
  const { command, folder, timeoutMs, signal } = options;
  const { project } = journal;
  // The stop hook starts after every turn of an agent, and mostly has nothing to run.
  const { cleanerFor, goalCase, runInPlace } = await import('../workspace.js');
  const step: ExecStep = { type: 'exec', command, cwd: folder || undefined, expect: {} };
  const testCase = goalCase(`goal/${spec.id}`, [step], { timeoutMs, untested: UNTESTED });
  const writer = await journal.writer();
  const snapshot = await snapshotTree(project, { signal });
  const [ran] = await runInPlace(project, writer, snapshot, [testCase], { signal });
  const {
    result,
    observations: [seen = {}],
  } = ran as Ran;

  const basis = basisIn(project.dir, spec, snapshot.digest);
  // Neither another id nor another time limit makes it another run, unless that limit is what it failed by.
  const limit = (seen.timedOut && timeoutMs) || null;
  const run = { plan: result.run, inputs: digestOfJson([step, limit, snapshot.digest, basis]) };
  const isFlaky = result.result === 'pass' && (await journal.read()).failedRuns.has(run.inputs);
  const [stdout, stderr] = [seen.stdout?.text ?? '', seen.stderr?.text ?? ''];
  const transcript = [`$ ${command}`, isFlaky ? FLAKY : endingOf(result, seen), stdout, stderr];
  const evidence = transcript
    .map(cleanerFor(project))
    .map((text) => shown(text).trimEnd())
    .filter(Boolean)
    .join('\n');
  return {
    assertion: {
      status: isFlaky ? 'blocked' : STATUSES[result.result],
      evidence,
      evidence_type: 'command',
      basis,
      run,
    },
    release: snapshot.release,
    output: { exitCode: seen.exit ?? null, stdout: shown(stdout), stderr: shown(stderr) },
  };
}

function endingOf({ result, observed_evidence }: Result, { timedOut, exit, signal }: Observation): string {
  if (result === 'partial') return `${observed_evidence.detail}. ${observed_evidence.next}`;
  if (timedOut) return 'timed out';
  return exit === null ? `ended by ${signal}` : `exit ${exit}`;
}

function shown(text: string): string {
  return cutMiddle(text, SHOWN_CHARACTERS);
}
