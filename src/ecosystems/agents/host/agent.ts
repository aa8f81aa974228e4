import type { ModelCall, Permission } from '../../../core/generated/types.js';
import { type Observation, TOOL_KINDS, type ToolKind } from '../../../core/observation.js';
import type { DeclaredServer } from '../../mcp/read/servers.js';
import type { Part } from '../read/parts.js';
import type { Plugin } from '../read/plugins.js';
import type { Skill } from '../read/skills.js';
import type { Conversation } from './model/conversation.js';
import type { ModelRequest, Reply, Wire } from './model/wire.js';
import type { Session } from './session.js';

/** All that sets one agent host apart from the others. */
export interface Agent {
  program: Program;
  /** Programs that it would otherwise download by itself. */
  helpers?: (Program & { version: string })[];
  /** Variables, and files below its home, that keep it from updating, reporting and asking. */
  env?: Record<string, string>;
  files?: Record<string, string>;
  /** How the release's plugins and skills are installed on this host. */
  channels(session: Session): Channel[];
  /** The host's own validator, where it is not its `discover` step already. */
  validator?: { name: string; run(session: Session): Promise<StepResult> };
  /** Left out by a host that only installs. */
  talk?: Talk;
}

/** A command from an npm package. */
export interface Program {
  command: string;
  package: string;
  /** Where its file may be, below node_modules. The first that exists is taken. */
  files: string[];
}

/** A plugin or a skill, by the name that the host shows for it. */
export interface Unit {
  name: string;
  /** The subject's file that declares it. */
  path: string;
}

/** A skill, with the name by which the host calls it. */
export interface HostedSkill extends Skill {
  handle: string;
}

/** A server, with the name of its plugin. */
export interface HostedServer extends DeclaredServer {
  owner: string;
}

/** A command or an agent, with the name and the folder of its plugin. */
export interface HostedPart extends Part {
  owner: string;
  root: string;
}

export interface PartStatus {
  part: HostedPart;
  /** Undefined when the host shows neither. */
  isLoaded?: boolean;
  /** What the host said against it. */
  reason?: string;
}

/** An installed plugin that has hooks. */
export interface HookedPlugin {
  plugin: Plugin;
  /** The folder that it was installed into. */
  root: string;
  /** The events, in lower case, for which the host loaded a hook of it. Undefined when its answer cannot be read. */
  events?: string[];
}

/**
 * One way to install on a host, such as a marketplace. `discover`, `installed` and `list` resolve to the units that
 * the host shows. Each method throws a Refusal when the host rejects the release, and is left out if the host has none.
 */
export interface Channel {
  units: Unit[];
  plugins?: Plugin[];
  skills: HostedSkill[];
  servers?: HostedServer[];
  parts?: HostedPart[];
  /** The folders of all the plugins that this way installs, those outside the case included. */
  pluginRoots?: string[];
  untested?: string[];
  discover?: () => Promise<Unit[]>;
  install(): Promise<void>;
  /** Unlike `list`, this may read the host's folders, which is quicker than asking it. */
  installed(): Promise<Unit[]>;
  list?: () => Promise<Unit[]>;
  remove(): Promise<void>;
  hookedPlugins?(): Promise<HookedPlugin[]>;
}

/** What one step of a lifecycle showed. */
export interface StepResult extends Observation {
  /** Other parts of the release passed this step, so the errors are not caused by a broken host. */
  hostWorks?: boolean;
}

/** How a host is made to talk to a model, and how to read what it then says. */
export interface Talk {
  wire: Wire;
  /** The model to name when the scripted one answers. */
  scriptedModel: string;
  /** The prompt arrives on stdin. */
  launch(turn: Turn, session: Session): { args: string[]; env: Record<string, string> };
  readOutput(stdout: string, requests?: readonly ModelRequest[]): Transcript;
  /** The call that runs a command, and waits for its end. */
  shell(command: string): ModelCall;
  kindsOf(call: ModelCall): ToolKind[];
  /** Whether the release has hooks that the host runs only once its user has approved them. */
  skipsHooks?(session: Session): boolean;
  /** Matches what the host itself adds to every conversation, such as a list of the workspace's files. */
  preamble?: RegExp;

  /** Whether a text for the model lists the skill. */
  offers(text: string, skill: HostedSkill): boolean;
  /** Whether the skill asked not to be offered. */
  isUnlisted?(skill: HostedSkill, session: Session): boolean;
  /** How to make the host load a skill: by the model's tool call, or a mention in the prompt. Undefined if neither may. */
  triggerFor(skill: HostedSkill, session: Session): Trigger | undefined;
  /** If `text` is the host's message that loads this skill, the skill's body as the host sent it. */
  unwrap(text: string, skill: HostedSkill): string | undefined;
  /** Which commands and agents the host loaded. `first` is the probe's first conversation. */
  partsLoaded?(session: Session, first: Conversation, talk: Talk): PartStatus[] | Promise<PartStatus[]>;
  /** How the names of a server's tools begin. */
  toolPrefix?(server: HostedServer): string;
}

/** `alone` marks a mention that must be the whole prompt. */
export type Trigger = { call: Reply } | { mention: string; alone?: boolean };

export interface Turn {
  model: string;
  key: string;
  permissions: readonly Permission[];
  network: boolean;
  /** It goes on with the conversation of the host's last run. */
  resumes?: boolean;
  /** Default: the case's. */
  timeoutMs?: number;
  /** Set for the Host layer's probe, which must see every tool and run nothing of the release's. */
  probing?: boolean;
}

/** What a host reports of a conversation, in the same form for all. */
export interface Transcript {
  answer: string;
  toolCalls: number;
  /** Those that ended in an error, or with an exit code other than 0. */
  failedCalls: number;
  /** Why the host gave up, if it did. */
  error?: string;
  /** How the tools' names begin, for each server that the host says it reached. */
  connected?: string[];
}

/** A host's own tools, by what a case must allow for the agent to have them. */
export type Toolbox = Record<Permission | 'network', string[]>;

export function kindsIn({ network: web, ...others }: Toolbox, tool: string): ToolKind[] {
  const byKind = { ...others, web };
  return TOOL_KINDS.filter((kind) => byKind[kind].includes(tool));
}

export function splitTools(
  toolbox: Toolbox,
  { permissions, network }: Turn,
): { granted: string[]; withheld: string[] } {
  const granted = [...permissions.flatMap((name) => toolbox[name]), ...(network ? toolbox.network : [])];
  const withheld = Object.values(toolbox).flatMap((tools) => tools.filter((tool) => !granted.includes(tool)));
  return { granted, withheld };
}
