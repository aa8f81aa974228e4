import type { Permission } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import type { DeclaredServer } from '../../mcp/read/servers.js';
import type { Plugin } from '../read/plugins.js';
import type { Skill } from '../read/skills.js';
import type { Reply, Wire } from './model/wire.js';
import type { Session } from './session.js';

/** All that sets one agent host apart from the others. */
export interface Agent {
  program: Program;
  /** Programs that it would otherwise download by itself. */
  helpers?: (Program & { version: string })[];
  /** Variables, and files below its home, that keep it from updating, reporting and asking. */
  env?: Record<string, string>;
  files?: Record<string, string>;
  /** The ways in which the subject's parts get onto this host. */
  channels(session: Session): Channel[];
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

/**
 * One way onto a host, such as a marketplace. The methods that look resolve to the units that they saw.
 * Each throws a Refusal when the host turns the release down. A step that the host lacks is left out.
 */
export interface Channel {
  units: Unit[];
  plugins?: Plugin[];
  skills: HostedSkill[];
  servers?: HostedServer[];
  untested?: string[];
  discover?: () => Promise<Unit[]>;
  install(): Promise<void>;
  /** What is installed now, by the quickest look that can be trusted. */
  holds(): Promise<Unit[]>;
  list?: () => Promise<Unit[]>;
  remove(): Promise<void>;
}

/** What one step of a lifecycle showed. */
export interface Showing extends Observation {
  /** The host got other parts of the release through this step, so the errors are not its own. */
  hostWorks?: boolean;
}

/** How a host is made to talk to a model, and how to read what it then says. */
export interface Talk {
  wire: Wire;
  /** The model to name when the scripted one answers. */
  scriptedModel: string;
  /** The prompt arrives on stdin. */
  launch(turn: Turn, session: Session): { args: string[]; env: Record<string, string> };
  readOutput(stdout: string): Transcript;

  /** Whether a text for the model lists the skill. */
  offers(text: string, skill: HostedSkill): boolean;
  /** Whether the skill asked not to be offered. */
  isUnlisted?(skill: HostedSkill, session: Session): boolean;
  /** Calls for a skill: with a tool, as the model does, or in the prompt, as the user does. Undefined if neither may. */
  summon(skill: HostedSkill, session: Session): Summons | undefined;
  /** Where a text is the host handing this skill to the model, what stands in the place of its body. */
  unwrap(text: string, skill: HostedSkill): string | undefined;
  /** How the names of a server's tools begin. */
  toolPrefix?(server: HostedServer): string;
}

/** `alone` marks a mention that must be the whole prompt. */
export type Summons = { call: Reply } | { mention: string; alone?: boolean };

export interface Turn {
  model: string;
  key: string;
  permissions: readonly Permission[];
  network: boolean;
  /** Set for the Host layer's probe, which must see every tool and run nothing of the release's. */
  probing?: boolean;
}

/** What a host reports of a conversation, in the same form for all. */
export interface Transcript {
  answer: string;
  toolCalls: number;
  /** Why the host gave up, if it did. */
  error?: string;
  /** How the tools' names begin, for each server that the host says it reached. */
  connected?: string[];
}
