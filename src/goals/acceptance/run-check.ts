import { shortDigest } from '../../core/digest.js';
import type { Assertion, CriterionSpec, Digest, ExecStep, Release } from '../../core/generated/types.js';
import type { Observation } from '../../core/observation.js';
import { cutMiddle } from '../../core/text.js';
import { snapshotTree } from '../snapshot.js';
import { inputsOf, withdrawFlaky } from '../flaky.js';
import type { CheckOutcome } from '../run-checks.js';
import { digestInputs } from './inputs.js';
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
const UNTESTED = 'Whether the command shows all that the criterion describes.';

/** Runs a criterion's command as a case, and records its result. */
export async function runCheck(
  journal: Journal,
  spec: CriterionSpec,
  { command, folder, timeoutMs, signal }: CheckOptions,
): Promise<Checked> {
  const { project } = journal;
  // Loaded late, since the stop hook starts after every turn of an agent and mostly has nothing to run.
  const { cleanerFor, goalCase, runChecks } = await import('../run-checks.js');
  const writer = await journal.writer();
  const snapshot = await snapshotTree(project, { signal });
  const basis = (): Digest => digestInputs(project.dir, spec, snapshot.digest);
  const untested = (): string[] => [
    ...(folder ? [`Any other folder than ${folder}.`] : []),
    ...(spec.artifacts?.length ? [`Its artifacts in any other state than ${shortDigest(basis())}.`] : []),
  ];
  const step: ExecStep = { type: 'exec', command, cwd: folder || undefined, expect: {} };
  const testCase = goalCase(`goal/${spec.id}`, [step], { timeoutMs, untested: [UNTESTED] });
  const outcomes = await runChecks({ project, writer, snapshot, signal }, [testCase], { untested });
  await withdrawFlaky(project, outcomes, journal.failures);

  const { passed, detail, result, observation: seen } = outcomes[0] as CheckOutcome;
  const [stdout, stderr] = [seen.stdout?.text ?? '', seen.stderr?.text ?? ''];
  const evidence = [`$ ${command}`, passed === null ? detail : endingOf(seen), stdout, stderr]
    .map(cleanerFor(project))
    .map((text) => shown(text).trimEnd())
    .filter(Boolean)
    .join('\n');
  return {
    assertion: {
      status: passed === null ? 'blocked' : passed ? 'passed' : 'failed',
      evidence,
      evidence_type: 'command',
      basis: basis(),
      run: { plan: result.run, inputs: inputsOf(result) },
    },
    release: snapshot.release,
    output: { exitCode: seen.exit ?? null, stdout: shown(stdout), stderr: shown(stderr) },
  };
}

function endingOf({ timedOut, exit, signal }: Observation): string {
  if (timedOut) return 'timed out';
  return exit === null ? `ended by ${signal}` : `exit ${exit}`;
}

function shown(text: string): string {
  return cutMiddle(text, SHOWN_CHARACTERS);
}
