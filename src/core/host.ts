import type { Ecosystem } from './ecosystem.js';
import type {
  Case,
  Isolation,
  ModelUsed,
  Recording,
  Runtime,
  Services,
  Step,
  Work,
} from './generated/types.js';
import type { Exited, Observation } from './observation.js';
import type { NpmProgram } from './process/npm.js';
import type { Sandbox } from './sandbox.js';
import type { Subject } from './subject.js';

/** `absent` is the arm without the release: a case's control, and the baseline. */
export type Arm = 'subject' | 'absent';

/**
 * A real program that installs and invokes the subject. Its methods throw a HarnessError when the fault is not
 * the release's. What is the release's fault is observed: a finding, or `present: false`.
 */
export interface Host {
  /** With a `recording`, its turns answer the case's prompt in place of a model. */
  open(testCase: Case, arm: Arm, recording?: Recording): Promise<Workspace>;
}

/** Where one trial of one case runs. */
export interface Workspace {
  /** Read after the last step, so a step may still add to it. */
  environment: Environment;
  perform(step: Step): Promise<Observation>;
  /** Missing where every step fails at once, because the release could not be installed. */
  startServices?(services: Services): Promise<{ answered: boolean; stop(): Promise<ServiceEnd[]> }>;
  close(): Promise<void>;
}

/** How one of a case's services ended. */
export interface ServiceEnd {
  name: string;
  /** Whether its port answered in time. */
  answered: boolean;
  endedByItself: boolean;
  exited: Exited;
}

export interface Environment {
  /** The host's version, as observed. */
  version: string | null;
  /** What ran the case's JavaScript, where the host says so. Otherwise it is the Node that runs proofledger. */
  runtime?: Runtime;
  isolation: Isolation;
  network: boolean;
  /** The names of the variables that were set. */
  env: string[];
  /** The observed versions of the tools and validators used. */
  tools: Record<string, string>;
  model?: ModelUsed;
  /** What this setup leaves untested, whatever the case. */
  untested: string[];
}

/** What every host of one run shares. */
export interface RunContext {
  subject: Subject;
  /** The subjects that `with` installs beside it. */
  companions: readonly Subject[];
  fixtures: Work['fixtures'];
  devVersions?: Work['dev_versions'];
  ecosystems: readonly Ecosystem[];
  sandbox: Sandbox;
  /** Set where the sandbox's `node` is another than the one that runs proofledger. */
  node?: { version: string; npm: NpmProgram };
  /** A folder that lasts as long as the run. */
  scratch: string;
  /** Where the user's registry settings are. No case may see it. */
  projectDir: string;
  /** The project, the ledger and the keys. */
  hidden: readonly string[];
  /** Whether workspaces are left for debugging. */
  keep: boolean;
  signal?: AbortSignal;
  /** Tells the user of a slow step, such as a download. */
  note: (message: string) => void;
}
