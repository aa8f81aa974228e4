import { maskKnownSecrets } from './patterns.js';
import { createPlaceholders } from './places.js';
import { createMasker } from './secrets.js';

export type Cleaner = (text: string) => string;

export interface CleanerOptions {
  /** Folders and addresses, each under the text that takes its place. */
  paths: Readonly<Record<string, string>>;
  /** Values to mask, each under the name of its variable. */
  secrets: Readonly<Record<string, string>>;
}

/** Makes a text fit to publish. Clean before cutting: half of a secret is no longer recognised. */
export function createCleaner({ paths, secrets }: CleanerOptions): Cleaner {
  const maskSecrets = createMasker(secrets);
  const replacePlaces = createPlaceholders(paths);
  // Places go before patterns, since an address that holds a password must still match as a whole.
  return (text) => maskKnownSecrets(replacePlaces(maskSecrets(text)));
}
