import type { KeyChangeAnswer, ShowKeyAnswer } from '../publish/answers/ledger.js';
import { locateProject } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import type { Role } from '../core/generated/types.js';
import type { PlaceOptions, SignOptions } from '../core/options.js';
import { memberOf } from '../ledger/head.js';
import { admitKey, retireKey } from '../ledger/members.js';
import { openWriter } from '../ledger/writer.js';
import { loadSigner } from '../ledger/signing/signer.js';
import { fingerprintsOf, readPublicKeys } from '../ledger/signing/trust.js';
import { openExisting } from './shared/ledger-access.js';

export type ShowKeyOptions = SignOptions;

export interface AddKeyOptions extends PlaceOptions, SignOptions {
  /** A public key, as PEM. */
  file: string;
  /** Default: `worker`, or the role that the key has already. */
  role?: Role;
}

export interface RemoveKeyOptions extends PlaceOptions, SignOptions {
  /** A fingerprint, or a PEM file. */
  id: string;
}

/** Your public key. The pair is made on first use. */
export async function showKey({ as: name = 'default' }: ShowKeyOptions = {}): Promise<ShowKeyAnswer> {
  const { id, pem } = (await loadSigner(name)).key;
  return { name, id, pem };
}

/** Lets a key append to the ledger, or changes its role. */
export async function addKey(options: AddKeyOptions): Promise<KeyChangeAnswer> {
  const project = await locateProject(options);
  const key = onlyKey(await readPublicKeys(options.file, project.cwd), options.file);
  const writer = await openWriter(project.ledger, await loadSigner(options.as));
  const known = memberOf(writer.head, key.id);
  const role = options.role ?? (known?.status === 'admitted' ? known.role : 'worker');
  const entry = await admitKey(writer, key, role);
  return { ok: true, id: key.id, status: 'admitted', role, index: entry?.index ?? null };
}

/** Retires a key: it can append no more, and its passes no longer count. Its failures still do. */
export async function removeKey(options: RemoveKeyOptions): Promise<KeyChangeAnswer> {
  const project = await locateProject(options);
  const id = onlyKey(await fingerprintsOf({ keys: [options.id], dir: project.cwd }), options.id);
  const writer = await openExisting(project, options);
  const entry = await retireKey(writer, id);
  const role = memberOf(writer.head, id)?.role ?? 'worker';
  return { ok: true, id, status: 'retired', role, index: entry?.index ?? null };
}

function onlyKey<Key>([key, ...others]: readonly Key[], file: string): Key {
  if (key !== undefined && others.length === 0) return key;
  throw new ProofError('key-invalid', `${file} holds more than one key`, 'Give one key at a time.');
}
