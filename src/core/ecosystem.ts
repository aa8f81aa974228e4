import type { Changes, Compared } from './changes.js';
import type {
  Case,
  Config,
  Finding,
  HostSpec,
  Kind,
  Model,
  PackageSettings,
  Step,
} from './generated/types.js';
import type { Host, RunContext } from './host.js';
import type { Inspector } from './inspection.js';
import type { FileTree, Subject } from './subject.js';

/**
 * All that is known of one kind of release. A subject may be of several kinds, such as an npm package that holds
 * an MCP server. `ecosystems/table.ts` lists them, and the folders below it get that list as an argument.
 */
export interface Ecosystem {
  name: string;
  /** The files that state a release's name and version, the most telling first. */
  manifests?: readonly string[];
  packaging?: Packaging;
  checks: readonly PackageCheck[];
  hosts: readonly HostType[];
  /** Stands in for every host that the config defines by its commands. */
  customHost?: HostType;
  /** The hosts that a subject runs on when neither the config nor a flag names any. */
  defaultHosts?(subject: Subject, config: Config): string[] | Promise<string[]>;
  /** The commands that the release installs. A case must not find another program by one of these names. */
  commands?(subject: Subject): string[];
  /** How two releases differ, as far as their files tell. It is part of the case `package/previous`. */
  compare?(previous: Subject, current: Subject): Promise<Changes>;
}

/** A check of the Package layer, which becomes the case `package/NAME`. */
export interface PackageCheck {
  name: string;
  /** Whether the subject holds anything for it to look at. By default it does. */
  applies?(subject: Subject): boolean | Promise<boolean>;
  untested: string;
  kind?: Kind;
  /** The setting that it reads. A change to any other leaves its evidence current. */
  setting?: keyof PackageSettings;
  /** The libraries whose verdict it passes on. */
  validators?: readonly string[];
  /** Whether it reads a file beside the subject. Its errors then become part of its case. */
  readsOutside?(subject: Subject): boolean;
  load(): Promise<Inspector>;
}

/** What planning knows of a host. The code that runs it is loaded when its first case opens. */
export interface HostType {
  name: string;
  /** `exact` takes `NAME@1.2.3`, and `major` also takes `NAME@1`. Without either, there is no version to pick. */
  versions?: 'exact' | 'major';
  defaultVersion?: string;
  /** The steps that a case may start with to be placed on it. */
  runs: readonly Step['type'][];
  /** Whether it runs the cases that have a `suite`. */
  takesSuite?: boolean;
  /** Whether the config may say in which folder it is installed. */
  takesPath?: boolean;
  /** Whether a custom host may take its name, as one could before this host existed. */
  yieldsToCustom?: boolean;
  /** Whether its claims hold whatever Node runs proofledger, so that `require.node` asks for each only once. */
  anyNode?: boolean;
  /** The host that runs its cases on another Node. Those results fill its cells of `require.node`. */
  onOtherNodes?: string;
  /** What `all` stands for of this host, as NAME or NAME@VERSION: nothing, unless the release promises to work on it. */
  promised?(subject: Subject): string[];
  /** What of the config belongs to its setup, so that a change to it makes the host's evidence stale. */
  settings?(config: Config): Partial<HostSpec>;
  /** Whether the subject only looks as if it fits. As a default host, it then passes over what turns out not to. */
  isGuess?(subject: Subject, config: Config): boolean;
  /** Why it cannot take this subject at all. */
  refusal?(subject: Subject): { message: string; next: string } | undefined;
  /** Its built-in cases, of the Host layer. */
  cases(subject: Subject, spec: HostSpec, config: Config): Case[];
  load(context: RunContext, spec: HostSpec, model?: Model, path?: string): Promise<Host>;
  /** How two releases differ for a user of this host. With it, the host gets the case `host/previous`. */
  compare?(previous: RunContext, current: RunContext, spec: HostSpec): Promise<Compared>;
}

/** How a folder becomes a package, and where published ones come from. A subject that is no package is a tree. */
export interface Packaging {
  /** Whether an archive with this root folder is a package. It throws for one that is past a limit. */
  isPackage(root: string, tree: FileTree, shownAs: string): boolean;
  /** Undefined when the folder is no package of this kind. */
  pack(dir: string, options: PackOptions): Promise<Packed | undefined>;
  fetch(wanted: { name: string; version: string }, options: FetchOptions): Promise<Fetched>;
}

export interface PackOptions {
  /** A folder of the caller's, for the archive. */
  work: string;
  /** Whether the project's build scripts may run. */
  scripts: boolean;
  /** Whether the config's `pack` names this ecosystem. */
  isAskedFor?: boolean;
  /** Pack even a private package, since it is to be installed beside another. */
  toInstall?: boolean;
  /** The folder is a fetched repository, so none of its code may run. */
  isFetched?: boolean;
  /** The paths of proofledger's own files: the config, the cases, the ledger. */
  ownFiles: readonly string[];
  signal?: AbortSignal;
}

export interface Packed {
  archive: string;
  /** Whether packing it runs a build, when scripts may run. */
  isBuilt: boolean;
  /** Where the package may not be what its author thinks. */
  warnings(packed: FileTree): Finding[];
}

export interface FetchOptions {
  /** The folder whose registry settings count. */
  cwd: string;
  /** A folder of the caller's, for what is fetched. */
  work: string;
  signal?: AbortSignal;
}

export interface Fetched {
  archive: string;
  /** As the registry resolved it. */
  version: string;
  isPublic: boolean;
}

export function hostTypesOf(ecosystems: readonly Ecosystem[]): HostType[] {
  return ecosystems.flatMap(({ hosts }) => hosts);
}

/** Undefined for a host that only a later proofledger knows, which a stored plan may name. */
export function hostTypeOf(ecosystems: readonly Ecosystem[], spec: HostSpec): HostType | undefined {
  if (spec.commands) return ecosystems.find(({ customHost }) => customHost)?.customHost;
  return hostTypesOf(ecosystems).find(({ name }) => name === spec.name);
}
