import { createHash, createPrivateKey, createPublicKey, type KeyObject } from 'node:crypto';
import { ProofError } from '../../core/errors.js';
import type { KeyInfo } from '../../core/generated/types.js';

/** An Ed25519 public key. */
export interface PublicKey extends KeyInfo {
  /** Its 32 bytes. */
  raw: Buffer;
  object: KeyObject;
}

const SSH_PREFIX = Buffer.from('\0\0\0\x0bssh-ed25519\0\0\0\x20', 'latin1');
const PEM_BLOCK = /-----BEGIN ([A-Z ]+)-----([^-]*)-----END \1-----/g;

export function isFingerprint(text: string): boolean {
  return /^SHA256:[A-Za-z0-9+/]{43}$/.test(text);
}

/** The public half of a key. */
export function publicKeyOf(key: KeyObject): PublicKey {
  const object = key.type === 'public' ? key : createPublicKey(key);
  const raw = object.export({ type: 'spki', format: 'der' }).subarray(-32);
  const hash = createHash('sha256').update(SSH_PREFIX).update(raw).digest('base64');
  const pem = object.export({ type: 'spki', format: 'pem' }).toString();
  return { id: `SHA256:${hash.replace(/=$/, '')}`, pem, raw, object };
}

/** Every key in a text, public or private. `shownAs` names the text in an error, which never quotes it. */
export function parseKeys(text: string, shownAs: string): [KeyObject, ...KeyObject[]] {
  const invalid = (why: string): ProofError =>
    new ProofError(
      'key-invalid',
      `${shownAs} ${why}`,
      'Use an Ed25519 key as PEM. `proofledger key show` prints a public one; `openssl genpkey -algorithm ed25519` makes a private one.',
    );
  const [first, ...rest] = [...text.matchAll(PEM_BLOCK)].map(([, label = '', body = '']) => {
    const key = decodeBlock(label, body);
    if (!key) throw invalid(`holds a block "${label}" that cannot be read as a key`);
    if (key.asymmetricKeyType !== 'ed25519')
      throw invalid(`holds a key of the type ${key.asymmetricKeyType}, not Ed25519`);
    return key;
  });
  if (!first) throw invalid('holds no PEM key');
  return [first, ...rest];
}

/** A secret store may turn a key's line breaks into spaces, or into `\n` spelt out. */
function decodeBlock(label: string, body: string): KeyObject | undefined {
  const key = Buffer.from(body.replaceAll(/\\[rn]|\s/g, ''), 'base64');
  try {
    if (label === 'PUBLIC KEY') return createPublicKey({ key, format: 'der', type: 'spki' });
    return label === 'PRIVATE KEY' ? createPrivateKey({ key, format: 'der', type: 'pkcs8' }) : undefined;
  } catch {
    return undefined;
  }
}

const decoded = new Map<string, PublicKey>();

/** The key that a record names; undefined unless its PEM is an Ed25519 public key with that fingerprint. */
export function keyFromInfo({ id, pem }: KeyInfo): PublicKey | undefined {
  let key = decoded.get(pem);
  if (!key) {
    const [, label, body = ''] = [...pem.matchAll(PEM_BLOCK)][0] ?? [];
    const object = label === 'PUBLIC KEY' ? decodeBlock(label, body) : undefined;
    if (object?.asymmetricKeyType !== 'ed25519') return undefined;
    decoded.set(pem, (key = publicKeyOf(object)));
  }
  return key.id === id ? key : undefined;
}
