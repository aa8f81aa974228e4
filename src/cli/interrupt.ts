import { constants } from 'node:os';
import { ProofError } from '../core/errors.js';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Turns Ctrl-C into an abort, so that a verb can end its children and clean up before the process exits. */
export function abortOnInterrupt(): AbortSignal {
  const controller = new AbortController();
  for (const name of SIGNALS) {
    process.on(name, () => {
      process.exitCode = 128 + constants.signals[name];
      controller.abort(
        new ProofError('interrupted', `interrupted by ${name}`, 'Run the command again to finish.'),
      );
    });
  }
  return controller.signal;
}
