/** The keys that are pinned from outside a ledger. */
export interface Trust {
  /** Fingerprints. */
  keys: string[];
  /** Where they came from, in words: `--trust`, `the config` or `your own keys`. */
  source: string;
}

export type TrustBasis =
  /** Any signer was accepted. */
  | { advisory: true }
  /** `source` completes "Trust came from ...". */
  | { advisory: false; source: string };
