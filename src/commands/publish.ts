import { requireCount } from '../core/option-checks.js';
import type { AssessOptions, SignOptions } from '../core/options.js';
import type { RunEvent } from '../core/run-events.js';
import { withScratch } from '../core/scratch.js';
import type { PublishAnswer } from '../publish/answers/publish.js';
import { type Candidate, candidateOf } from './publish/candidate.js';
import { release } from './publish/release.js';

export interface PublishOptions extends Omit<AssessOptions, 'advisory'>, SignOptions {
  /** Check the gate and the registry, and send nothing. */
  dryRun?: boolean;
  /** Arguments for `npm publish`, such as `['--tag', 'next']`. */
  npmArgs?: readonly string[];
  /** How many seconds the registry has to serve a new version. Default: 60. */
  wait?: number;
  onEvent?: (event: RunEvent) => void;
}

const DEFAULT_WAIT_S = 60;

/** Publishes the very archive that the gate is open for, reads it back, and signs what it saw. */
export async function publish(options: PublishOptions = {}): Promise<PublishAnswer> {
  const [answer] = await publishAll([options], options, false);
  return answer as PublishAnswer;
}

/** `packages` holds the options of each, dependencies first. */
export function publishAll(
  packages: readonly AssessOptions[],
  { dryRun = false, npmArgs = [], wait = DEFAULT_WAIT_S, as, onEvent }: PublishOptions,
  isWorkspace: boolean,
): Promise<PublishAnswer[]> {
  requireCount('wait', wait);
  return withScratch(async (scratch) => {
    const candidates: Candidate[] = [];
    for (const each of packages) candidates.push(await candidateOf(each, npmArgs, scratch));
    return release(candidates, { isWorkspace, dryRun, waitMs: wait * 1000, as, onEvent });
  });
}
