// The options that several verbs share. Nothing here needs Node's types, so a consumer compiles without them.

/** What a repeatable flag is in the library. */
export type OneOrMore = string | readonly string[];

export interface PlaceOptions {
  /** What other paths are relative to. Default: the current folder. */
  cwd?: string;
  /** Default: the project's proof.yaml. */
  config?: string;
  /** The ledger's folder. */
  ledger?: string;
}

export interface TrustOptions {
  /** PEM files or fingerprints. Default: the config's `trust`, else your own keys. */
  trust?: OneOrMore;
}

export interface SignOptions {
  /** Which of your keys signs. */
  as?: string;
}

export interface AccessOptions extends SignOptions {
  /** PEM files or fingerprints to trust, besides your own keys and the config's. */
  trust?: OneOrMore;
}

/** What says which release is meant, and what is claimed of it. */
export interface ReleaseOptions extends PlaceOptions {
  /** A folder (the default is `.`), a .tgz, `npm:NAME@VERSION` or `git+URL#REF`. */
  subject?: string;
  /** `NAME` or `NAME@VERSION`, in place of the config's hosts. */
  host?: OneOrMore;
  /** Subjects to install beside it, in place of the config's. */
  with?: OneOrMore;
  /** The release to compare it with, in place of the config's: `auto`, `none` or a subject. */
  previous?: string;
  signal?: AbortSignal;
}

export interface AssessOptions extends ReleaseOptions, TrustOptions {
  /** Accept any signer, and say so. For pull requests from forks. */
  advisory?: boolean;
  /** A file with a checkpoint that the ledger has to extend. */
  since?: string;
}

export interface Selection {
  /** Only the cases of these layers. */
  layer?: OneOrMore;
  /** Only the cases whose id, or family, matches one of these globs. */
  only?: OneOrMore;
  /** `I/N`: only every Nth claim, starting at the Ith. */
  shard?: string;
  /** At least this many trials of each claim. */
  repeat?: number;
  /** Also run each behavior case without the release. */
  baseline?: boolean;
}

/** The caller's judgement of what has no command, by name. */
export interface Supplied {
  /** 1 met and better than blessed; 0.7 met and the same; 0.5 partly met; 0 not met. */
  score?: Readonly<Record<string, number>>;
  /** What each judgement rests on. A score needs it. */
  evidence?: Readonly<Record<string, string>>;
  violated?: readonly string[];
  held?: readonly string[];
}

/** What the person who replays lets a stranger's cases have. */
export interface Grants {
  /** Run the cases that ask for the network. */
  network?: boolean;
  /** The variables that cases may be handed. */
  passEnv?: OneOrMore;
}

/** What only an export can be asked. */
export interface ExportQuestions {
  /** The release that you mean, to compare with the one that was proved: a folder, a .tgz, `npm:NAME@VERSION` or `git+URL#REF`. */
  subject?: string;
  /** The Sigstore identity that must have signed, compared exactly. Trust then comes from it alone. */
  identity?: string;
  /** That identity's OIDC issuer. */
  issuer?: string;
  /** A Sigstore trusted_root.json. Default: the public instance's, as shipped. */
  trustedRoot?: string;
  signal?: AbortSignal;
}

export const ISOLATION_CHOICES = ['auto', 'bubblewrap', 'process'] as const;

export type IsolationChoice = (typeof ISOLATION_CHOICES)[number];

export interface KeylessServices {
  /** The certificate authority. Default: Sigstore's public one. */
  fulcioUrl?: string;
  /** The transparency log. Default: Sigstore's public one. */
  rekorUrl?: string;
}
