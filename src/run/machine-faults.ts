// A case can fail because of the machine that it ran on. Such a failure must not be signed as the release's,
// since one failure on the same bytes keeps the gate shut for good.
import { statfsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { StepOutcome } from '../checks/evaluate.js';
import type { Case } from '../core/generated/types.js';
import type { Outcome, PartialCause } from '../core/observation.js';
import { listSome } from '../core/text.js';

const SAYS_FULL = /\bE(NOSPC|DQUOT)\b|No space left on device|not enough space/i;
const SAYS_OVER_QUOTA = /\bEDQUOT\b|Disk quota exceeded/i;
const SAYS_OFFLINE =
  /\b(EAI_AGAIN|ENETUNREACH)\b|Temporary failure in name resolution|network is unreachable/i;
const SAYS_TOO_MANY_MODULES = /\bE[MN]FILE: [^\n]*open '[^'\n]*node_modules[^'\n]*\.[cm]?js'/;
/** Not zero, since a case that runs beside this one may have just freed some. */
const FULL_BELOW_BYTES = 2 ** 25;
/** A program that met a full disk has often removed what it had written by the time it ends. */
const NEARLY_FULL_BELOW_BYTES = 2 ** 30;

/** The outcome, with a failure made partial when `fault` explains it. */
export function blamingMachine(outcome: Outcome, fault: () => PartialCause | undefined): Outcome {
  const partialReason = outcome.result === 'fail' ? fault() : undefined;
  return partialReason ? { ...outcome, result: 'partial', partialReason } : outcome;
}

/** Ask while the workspace still exists. A program's word is not enough: it may have written to /dev/full. */
export function fullDisk(scratch: string, steps: readonly StepOutcome[]): PartialCause | undefined {
  const { bavail, bsize, files, ffree } = statfsSync(scratch);
  const printed = printedIn(steps);
  const least = SAYS_FULL.test(printed) ? NEARLY_FULL_BELOW_BYTES : FULL_BELOW_BYTES;
  const hasRoom = bavail * bsize >= least && (files === 0 || ffree * bsize >= least / 16);
  if (hasRoom && !SAYS_OVER_QUOTA.test(printed)) return undefined;
  return {
    reason: 'harness',
    detail: `the disk of ${dirname(scratch)} is full, so the failure says nothing about the release`,
    next: 'Free some space, or set TMPDIR to a folder on another disk, then run again.',
  };
}

/** What the case asked of this machine, and did not get. CI gives an absent secret as an empty variable. */
export function unmetNeed(testCase: Case, steps: readonly StepOutcome[]): PartialCause | undefined {
  const unset = (testCase.pass_env ?? []).filter((name) => !process.env[name] && !testCase.env?.[name]);
  if (unset.length > 0) {
    return {
      reason: 'harness',
      detail: `the case failed without ${listSome(unset)}, which its pass_env asks for`,
      next: `Set ${listSome(unset)}, then run again. If the case does not need it, take it out of pass_env.`,
    };
  }
  if (SAYS_TOO_MANY_MODULES.test(printedIn(steps))) {
    return {
      reason: 'harness',
      detail: 'Node opened more modules at once than this machine allows',
      next: 'Raise the limit on open files (`ulimit -n`), then run again.',
    };
  }
  if (testCase.layer === 'goal' || !testCase.network || !SAYS_OFFLINE.test(printedIn(steps)))
    return undefined;
  return {
    reason: 'harness',
    detail: 'the case asks for the network, and could not reach it',
    next: 'Check the network, then run again.',
  };
}

function printedIn(steps: readonly StepOutcome[]): string {
  const texts = steps.flatMap(({ observation: { stdout, stderr, response, attachments = {} }, findings }) => [
    ...[stdout, stderr, response].map((output) => output?.text),
    ...Object.values(attachments),
    ...findings.map(({ message }) => message),
  ]);
  return texts.join('\n');
}
