import { resolve } from 'node:path';
import { ProofError } from '../../core/errors.js';
import { readText } from '../../core/read-text.js';
import type { Trust } from '../../core/trust.js';
import { isFingerprint, parseKeys, type PublicKey, publicKeyOf } from './keys.js';
import { ownKeys } from './signer.js';

/** Fingerprints and PEM files, and the folder that the files are relative to. */
export interface Pins {
  keys?: readonly string[] | undefined;
  dir: string;
}

/** The flags, else the config's `trust:`, else the user's own keys. It writes nothing. */
export async function resolveTrust(flags: Pins, config?: Pins): Promise<Trust> {
  if (flags.keys?.length) return { keys: await fingerprintsOf(flags), source: '--trust' };
  if (config?.keys?.length) return { keys: await fingerprintsOf(config), source: 'the config' };
  return { keys: [...new Set((await ownKeys()).map(({ id }) => id))], source: 'your own keys' };
}

export async function fingerprintsOf({ keys = [], dir }: Pins): Promise<string[]> {
  const lists = await Promise.all(keys.map((pin) => fingerprintsIn(pin.trim(), dir)));
  return [...new Set(lists.flat())];
}

async function fingerprintsIn(pin: string, dir: string): Promise<string[]> {
  if (isFingerprint(pin)) return [pin];
  if (pin === '' || /^sha256:/i.test(pin)) {
    const next = 'A fingerprint is SHA256: and 43 characters. `proofledger key show --json` prints yours.';
    throw new ProofError('key-invalid', `"${pin}" is not a key's fingerprint`, next);
  }
  return (await readPublicKeys(pin, dir)).map(({ id }) => id);
}

/** The keys in a PEM file. PEM text given in place of a path is taken too, and so never shown in an error. */
export async function readPublicKeys(file: string, dir: string): Promise<PublicKey[]> {
  const keys = file.includes('-----BEGIN')
    ? parseKeys(file, 'the key given')
    : parseKeys(await readText(resolve(dir, file), file), file);
  return keys.map(publicKeyOf);
}
