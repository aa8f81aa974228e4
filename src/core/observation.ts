import type {
  Check,
  Comparison,
  Digest,
  Finding,
  PartialReason,
  Recording,
  Result,
} from './generated/types.js';

/** A stream or a file, as far as it could be seen. */
export interface Output {
  /** Past LIMITS.outputBytes, only the start and the end. */
  text: string;
  bytes: number;
  /** Set only when `text` is not all of it: the digest of the whole. */
  overflow?: Digest;
}

/** `other` is a folder, or anything else whose text was not read. */
export type FileState = Output | 'absent' | 'other';

/** How a command ended, and what it printed. */
export interface Exited {
  /** Null when a signal ended it. */
  exit: number | null;
  signal?: string;
  timedOut: boolean;
  stdout: Output;
  stderr: Output;
}

/** Why a step could not show what it set out to, though nothing failed. */
export interface PartialCause {
  reason: PartialReason;
  detail: string;
  next: string;
}

export const TOOL_KINDS = ['exec', 'read', 'write', 'web'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

/** A call that a model made, whether or not the host let it run. */
export interface ToolCall {
  /** The host's name for the tool, and then a server's own. */
  names: string[];
  kinds: ToolKind[];
  /** Its input in words: the command, or else every text in it. */
  text: string;
  json: string;
}

/** What one step saw, raw. Only `evaluate` decides what it means. */
export interface Observation extends Partial<Exited> {
  /** What was run, where the step itself does not say. */
  command?: string;
  /** An agent's final answer, or a tool's result. */
  response?: Output;
  isError?: boolean;
  /** A tool's structuredContent, as JSON. Null when its result has none. */
  structured?: Output | null;
  /** The JSON-RPC error that a request got. Null when it got a result. */
  rpcError?: { code: number; message: string } | null;
  /** What each request of a session saw. */
  replies?: Observation[];
  /** The names of the release's skills that an agent used. */
  skillsUsed?: string[];
  /** The name of each skill of the release, by every name that it goes by on the host. */
  skillNames?: ReadonlyMap<string, string>;
  calls?: ToolCall[];
  /** All that an agent said, ran and saw. */
  transcript?: Output;
  /** The turns of a real model, to be kept as evidence. */
  recording?: Recording;
  toolCalls?: number;
  /** For each key of `expect.files`: that path, or the paths that it matches as a glob. */
  files?: Record<string, [path: string, state: FileState][]>;
  /** The workspace paths that were added, edited or removed. */
  changed?: string[];
  /** Of a host action: whether the host showed the release. Left out by a host that lacks the action. */
  present?: boolean;
  /** What `present` rests on, in a few words. */
  saw?: string;
  findings?: Finding[];
  /** What the step knows that it left out. */
  untested?: string[];
  partialReason?: PartialCause;
  /** Of a comparison with the previous release: what changed. */
  comparison?: Comparison;
  /** Texts to keep as evidence, by label, such as a transcript or a lockfile. */
  attachments?: Record<string, string>;
}

export interface Outcome {
  result: Result['result'];
  /** Set when the result is partial. */
  partialReason?: PartialCause;
  checks: Check[];
  /** Under `strict`, warnings have become errors. */
  findings: Finding[];
  untested: string[];
}

export function outputOf(text: string): Output {
  return { text, bytes: Buffer.byteLength(text) };
}
