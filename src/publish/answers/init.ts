export interface InitAnswer {
  /** The fingerprint of the user's key. */
  key: string;
  files: InitFile[];
  /** What is left for the user to do. */
  notes: string[];
  /** At a workspace's root: the members that were set up. */
  packages?: string[];
  agents?: AgentsSetup;
}

export interface InitFile {
  path: string;
  /** A file that was there already is `kept` as it is. */
  status: 'written' | 'kept';
  about?: string;
}

export interface AgentsSetup {
  /** The goals ledger. */
  ledger: string;
  keys: { name: string; id: string }[];
  settings: HostSetting[];
}

/** Text to add to one of a host's files in the project. */
export interface HostSetting {
  host: string;
  file: string;
  text: string;
}
