import type { Digest, Kind, Layer, Result, Verdict, Waiver } from './generated/types.js';

/** A record that was read from a ledger and verified. */
export interface Signed<Predicate> {
  index: number;
  id: Digest;
  /** The signing key's fingerprint. */
  signer: string;
  predicate: Predicate;
}

export type Status = 'verified' | 'partial' | 'failed' | 'waived' | 'unverified';

export const WORST_FIRST: readonly Status[] = ['failed', 'partial', 'unverified', 'waived', 'verified'];

export const RELEASE_LAYERS = ['package', 'host', 'behavior'] as const;

export const LACKS_MODEL = 'there is no model, or no key, to run this prompt on';

/** Where one claim stands, in one cell of the required matrix. */
export interface ClaimStatus {
  /** The case's id. */
  id: string;
  layer: Layer;
  host: string;
  /** Set where the claims name more than one version of this host. */
  host_version?: string;
  status: Status;
  /** Starts with one word, such as `stale` or `flaky`, and then explains it. */
  reason: string;
  /** Whether this claim keeps the gate shut. */
  blocks: boolean;
  kind: Kind;
  dimension?: string;
  /** The cell, where the policy requires a matrix. */
  os?: string;
  node?: number;
  /** The current trials that count, and how many of them passed. */
  trials: number;
  passed: number;
  /** The ids of the current results, oldest first, baseline arms included. */
  records: Digest[];
  waivers: Waiver[];
  untested: string[];
}

export interface LayerStatus {
  layer: Layer;
  /** That of its worst claim; unverified when it has none. */
  status: Status;
  required: boolean;
  claims: number;
}

/** A failure that no longer decides anything, and stays visible. */
export interface PastFailure {
  /** The case's id. */
  id: string;
  host: string;
  why: 'other-bytes' | 'case-edited' | 'case-removed' | 'other-setup' | 'superseded';
  /** Set when it failed on an earlier version than the subject's. */
  version?: string;
  record: Digest;
  date: string;
}

export interface Assessment {
  /** Whether the gate opens. */
  ok: boolean;
  claims: ClaimStatus[];
  layers: LayerStatus[];
  /** Requirements that are not met though no single claim is at fault, as sentences. */
  unmet: string[];
  /** Every waiver of the policy, and whether any claim needed it. */
  waivers: (Waiver & { used: boolean })[];
  history: PastFailure[];
}

/** What `--host` took out of the claims. */
export interface Omitted {
  hosts: string[];
  /** The ids of the cases that run on none of the chosen hosts. */
  cases: string[];
}

export type SignedResult = Signed<Result>;
export type SignedVerdict = Signed<Verdict>;

/** A record with what the ledger knows of its key. */
export interface Attested<Predicate> extends Signed<Predicate> {
  trusted: boolean;
  /** Whether the key was retired after it signed. */
  retired: boolean;
  /** Whether a verdict by this key is more than a worker's own word. */
  mayConfirm: boolean;
}

/** A run on these bytes that appended fewer results than it planned. */
export interface InterruptedRun {
  /** The plan's id. */
  run: Digest;
  date: string;
  planned: number;
  recorded: number;
}

/** Where an interrupted run ran, and the keys of the claims that it took on. */
export interface UnfinishedWork {
  os: string;
  node: string;
  claims: ReadonlySet<string>;
}

/** A claim's trials by their result, and whether enough of the decided ones passed. */
export function countTrials<Trial extends Pick<Result, 'result'>>(
  trials: readonly Trial[],
  minPass: number,
): Record<'passes' | 'failures' | 'partials', Trial[]> & { decided: number; meetsMinPass: boolean } {
  const those = (wanted: Result['result']): Trial[] => trials.filter(({ result }) => result === wanted);
  const [passes, failures, partials] = [those('pass'), those('fail'), those('partial')];
  const decided = passes.length + failures.length;
  const meetsMinPass = failures.length === 0 || passes.length / decided >= minPass;
  return { passes, failures, partials, decided, meetsMinPass };
}

/** No case file may take the name of these two families. */
export function isBuiltIn(id: string): boolean {
  return id.startsWith('package/') || id.startsWith('host/');
}

/** A claim's host, with its version where that tells two apart. */
export function hostOfClaim({ host, host_version }: { host: string; host_version?: string }): string {
  return host_version === undefined ? host : `${host}@${host_version}`;
}

/** What tells one claim's evidence from another's, on the same subject. */
export function claimKey(claim: { case: Digest; setup: Digest }): string {
  return `${claim.case}:${claim.setup}`;
}

export function claimKeyOf({ case_id_or_command, host_and_version }: Result): string {
  return claimKey({ case: case_id_or_command.digest, setup: host_and_version.setup });
}

/** No claims at all are unverified. */
export function worstOf(claims: readonly ClaimStatus[]): Status {
  return WORST_FIRST.find((status) => claims.some((claim) => claim.status === status)) ?? 'unverified';
}
