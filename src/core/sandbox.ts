import type { Isolation } from './generated/types.js';
import type { Launch, Running } from './process/spawn.js';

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

/** A folder that a case may read. Nothing that it does there reaches another case. */
export interface SharedFolder {
  path: string;
  release(): void;
}

export interface Sandbox {
  readonly level: Isolation;
  /** The PATH of a case: Node, npm and the system's programs, without global npm installs. */
  readonly path: readonly string[];
  /** What this level leaves unconfined, which each record states. */
  readonly unconfined: readonly string[];
  start(launch: Launch, reach: Reach): Running;
  shareReadOnly(folder: string): SharedFolder;
  /** Ends whatever still runs with its HOME below this folder. */
  sweep(folder: string): void;
}

/** One way to isolate cases. `run/sandbox/table.ts` lists them. */
export interface SandboxDriver {
  level: Isolation;
  /** Throws a HarnessError when it does not work on this machine. */
  open(options: SandboxOptions): Promise<Sandbox>;
}

export interface SandboxOptions {
  /** A folder that lasts as long as the run. */
  scratch: string;
  /** A folder for the sandbox's own files, which cases may read. The first folder of `path` is in it. */
  dir: string;
  path: readonly string[];
  /** Folders that no case may see: the project, the ledger, the keys. */
  hidden: readonly string[];
}
