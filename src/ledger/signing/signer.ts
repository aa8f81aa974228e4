import { generateKeyPairSync, type KeyObject, sign } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { messageOf, ProofError, undefinedIfAbsent } from '../../core/errors.js';
import { homeFolder } from '../../core/folders.js';
import { readText } from '../../core/read-text.js';
import { writeOnce } from '../../core/write-once.js';
import { parseKeys, type PublicKey, publicKeyOf } from './keys.js';

export interface Signer {
  key: PublicKey;
  sign(data: Uint8Array): Buffer;
}

const keysFolder = (): string => join(homeFolder(), 'keys');

/** One of the user's keys, made on first use. $PROOFLEDGER_KEY stands in for the one named `default`. */
export async function loadSigner(name = 'default'): Promise<Signer> {
  const given = name === 'default' ? signerFromEnvironment() : undefined;
  if (given) return given;
  if (!/^\w[\w.-]{0,63}$/.test(name)) {
    const next = 'Give --as a short name of letters, digits, dots and dashes, such as reviewer.';
    throw new ProofError('usage', `"${name}" cannot be the name of a key`, next);
  }
  const path = join(keysFolder(), `${name}.pem`);
  if (!existsSync(path)) await createKey(path);
  return signerFromFile(path);
}

/** The public half of every key that the user has. It makes none. */
export async function ownKeys(): Promise<PublicKey[]> {
  const names = (await readdir(keysFolder()).catch(undefinedIfAbsent)) ?? [];
  const paths = names.filter((name) => /^\w.*\.pem$/.test(name)).map((name) => join(keysFolder(), name));
  const signers = [signerFromEnvironment(), ...(await Promise.all(paths.map(signerFromFile)))];
  return signers.flatMap((signer) => (signer ? [signer.key] : []));
}

export function signerOf(privateKey: KeyObject): Signer {
  return { key: publicKeyOf(privateKey), sign: (data) => sign(null, data, privateKey) };
}

function signerFromEnvironment(): Signer | undefined {
  const pem = process.env['PROOFLEDGER_KEY']?.trim();
  return pem ? signerFromPem(pem, '$PROOFLEDGER_KEY') : undefined;
}

async function signerFromFile(path: string): Promise<Signer> {
  return signerFromPem(await readText(path), path);
}

function signerFromPem(pem: string, shownAs: string): Signer {
  const key = parseKeys(pem, shownAs).find(({ type }) => type === 'private');
  if (key) return signerOf(key);
  const next = 'Use the private key, whose first line says BEGIN PRIVATE KEY.';
  throw new ProofError('key-invalid', `${shownAs} holds a public key, which cannot sign`, next);
}

/** Rivals all end up with the winner's key, since each reads the file afterwards. */
async function createKey(path: string): Promise<void> {
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeOnce(path, pem, { tmp: dirname(path), mode: 0o600 });
  } catch (error) {
    throw new ProofError(
      'key-unwritable',
      `cannot make a signing key at ${path}: ${messageOf(error)}`,
      'Set $PROOFLEDGER_HOME to a folder that you can write, or put a private key in $PROOFLEDGER_KEY.',
      { cause: error },
    );
  }
}
