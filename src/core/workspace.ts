// A workspace is a repository of several packages, its members. Nothing here needs Node's types.
import type { OneOrMore } from './options.js';

export interface Workspace {
  root: string;
  /** Private ones too, by their folders' names. */
  members: readonly Member[];
}

export interface Member {
  /** Its folder's name, if its manifest has none. */
  name: string;
  version: string | null;
  dir: string;
  /** Whether it is meant for a registry. */
  isPublic: boolean;
  /** As it is on disk, before packing rewrites it. Empty if it is broken. */
  manifest: Readonly<Record<string, unknown>>;
}

/** What makes a command take a workspace's members. */
export interface WorkspaceOptions {
  /** Every member that is not private. */
  workspaces?: boolean;
  /** Only these members, each given by a name, a path or a glob. */
  workspace?: OneOrMore;
}

/** What the members of one command share, so that each is packed once. */
export interface Batch {
  workspace: Workspace;
  /** Lasts until the last member is done. */
  scratch: string;
  /** Whether build scripts run. */
  scripts: boolean;
  /** By member folder: the archive from `pack --workspaces` that stands in for it. */
  archives: ReadonlyMap<string, string>;
  /** The --config flag. */
  config?: string;
}

/** Set on the options that a command gets for one member. */
export interface MemberOptions {
  member?: { dir: string; batch: Batch };
}

export function wantsMembers({ workspaces, workspace }: WorkspaceOptions): boolean {
  return workspaces === true || workspace !== undefined;
}
