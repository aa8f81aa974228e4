import { mkdirSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { dirname, resolve } from 'node:path';
import type { SeenSnapshot } from '../../checks/expectation.js';
import { ProofError } from '../../core/errors.js';
import { shownPath } from '../../core/folders.js';
import type { Case, Claim } from '../../core/generated/types.js';
import { formatLimit, LIMITS } from '../../core/limits.js';
import { inParallel } from '../../core/parallel.js';
import { hasErrors } from '../../core/wording.js';
import { snapshotNamesIn } from '../../plan/config/snapshots.js';
import { type Attempt, attempt } from '../../run/attempt.js';
import type { ExecuteOptions, RunEnvironment } from '../../run/execute.js';
import type { Trial } from '../../run/select.js';
import type { PlannedRelease } from './plan-release.js';

/**
 * Runs the cases that have snapshots, and writes what they saw to those files and into the work. Resolves to the
 * files that changed. Where several cases or hosts share a file, the first one writes it.
 */
export async function updateSnapshots(
  { work, cases: { families }, project: { cwd } }: PlannedRelease,
  trials: readonly Trial[],
  { hostFor, clean }: RunEnvironment,
  { jobs = availableParallelism(), signal }: ExecuteOptions,
): Promise<string[]> {
  const caseOf = (claim: Claim): Case => work.cases[claim.case] as Case;
  const pathOf = ({ id }: Case, name: string): string =>
    resolve(
      cwd,
      dirname(families.find(({ cases }) => cases.some((each) => each.id === id))?.file ?? ''),
      name,
    );
  const claims = [...new Set(trials.map(({ claim }) => claim))].filter((claim) => caseOf(claim).snapshots);
  const seen = new Map<Claim, SeenSnapshot[]>();
  await inParallel(claims, jobs, async (claim) => {
    const trialContext = { host: hostFor(claim.setup), clean, signal };
    seen.set(claim, snapshotsOf(await attempt(caseOf(claim), 'subject', trialContext)));
  });

  const texts = new Map<string, string>();
  const written: string[] = [];
  for (const claim of claims) {
    for (const { name, text } of seen.get(claim) ?? []) {
      const path = pathOf(caseOf(claim), name);
      if (texts.has(path)) continue;
      texts.set(path, text);
      if (caseOf(claim).snapshots?.[name] === text) continue;
      writeSnapshot(path, text, shownPath(cwd, path));
      written.push(shownPath(cwd, path));
    }
  }
  for (const testCase of claims.map(caseOf)) {
    for (const name of [...testCase.steps, testCase.always].flatMap(snapshotNamesIn)) {
      const text = texts.get(pathOf(testCase, name));
      if (text !== undefined) testCase.snapshots = { ...testCase.snapshots, [name]: text };
    }
  }
  return written;
}

/** Nothing is taken from a step that fails in any other way, so that a crash never becomes the expected text. */
function snapshotsOf({ steps: [step] }: Attempt): SeenSnapshot[] {
  if (!step || step.partialReason || hasErrors(step.findings)) return [];
  const isSound = step.checks.every(({ ok, snapshot }) => ok || snapshot);
  return isSound ? step.checks.flatMap(({ snapshot }) => snapshot ?? []) : [];
}

function writeSnapshot(path: string, text: string, shownAs: string): void {
  if (text.includes('\0') || Buffer.byteLength(text) >= LIMITS.inputFileBytes) {
    const message = `${shownAs} was not written: a snapshot holds text of less than ${formatLimit(LIMITS.inputFileBytes)}`;
    throw new ProofError(
      'snapshot-unfit',
      message,
      'Reduce the output inside the command, for example with sha256sum.',
    );
  }
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text === '' ? '' : `${text}\n`);
}
