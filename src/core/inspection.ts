import type { Finding, PackageSettings } from './generated/types.js';
import type { Subject } from './subject.js';

export interface Inspection {
  findings: Finding[];
  /** What the inspector could not judge, such as outside links. */
  untested?: string[];
}

/** A Package validator. It reads the unpacked subject, runs none of its code, and returns every fault. */
export type Inspector = (subject: Subject, settings: PackageSettings) => Promise<Inspection>;
