import type { Isolation } from '../../core/generated/types.js';
import type { Launch, Running } from '../../core/process/spawn.js';

/** What a command may reach. Paths are the same inside a sandbox as outside. */
export interface Reach {
  /** The case's own folder. */
  writable: readonly string[];
  readable: readonly string[];
  /** A folder below a writable one that is read-only all the same. */
  frozen?: string;
  /** A folder to serve as /tmp, so that it outlasts one command. */
  tmp?: string;
  network: boolean;
}

/** A folder that a case may read, and cannot change for any other. */
export interface Loan {
  path: string;
  end(): void;
}

export interface Sandbox {
  readonly level: Isolation;
  /** The PATH of a case: Node, npm and the system's programs, without global npm installs. */
  readonly path: readonly string[];
  /** What this level leaves unconfined, for each record's boundary. */
  readonly unconfined: readonly string[];
  start(launch: Launch, reach: Reach): Running;
  lend(folder: string): Loan;
  /** Ends whatever still runs with its HOME below this folder. */
  sweep(folder: string): void;
}
