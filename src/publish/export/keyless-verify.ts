import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { bundleFromJSON } from '@sigstore/bundle';
import { TrustedRoot } from '@sigstore/protobuf-specs';
import { toSignedEntity, toTrustMaterial, type TrustMaterial, Verifier } from '@sigstore/verify';
import { digestOfJson, sha256 } from '../../core/digest.js';
import { messageOf, ProofError } from '../../core/errors.js';
import type { ReleaseStatement } from '../../core/generated/types.js';
import { parseJsonObject } from '../../core/json.js';
import { readText } from '../../core/read-text.js';
import { validatorFor } from '../../core/validators.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import { PAYLOAD_TYPE } from '../../ledger/signing/envelope.js';
import { readBundleFile } from './bundle.js';
import { NAMES } from './layout.js';
import { withKeylessBundle } from './statement.js';

export interface Identity {
  identity: string;
  issuer: string;
}

type Seeds = Record<string, { targets: Record<string, string> }>;

/** The authorities in a trusted_root.json. With no file, the public ones as @sigstore/tuf ships them: nothing is fetched. */
export async function readTrustedRoot(file: string | undefined, cwd: string): Promise<TrustMaterial> {
  const text = file === undefined ? shippedRoot() : await readText(resolve(cwd, file), file);
  try {
    const material = toTrustMaterial(TrustedRoot.fromJSON(JSON.parse(text)));
    if (material.certificateAuthorities.length === 0) throw new Error('it names no certificate authority');
    return material;
  } catch (cause) {
    const next =
      'Give --trusted-root a Sigstore trusted_root.json, such as `cosign trusted-root create` writes.';
    throw new ProofError('trusted-root-invalid', `${file} is not a Sigstore trusted root`, next, { cause });
  }
}

function shippedRoot(): string {
  const [seed] = Object.values(createRequire(import.meta.url)('@sigstore/tuf/seeds.json') as Seeds);
  return Buffer.from(seed?.targets['trusted_root.json'] ?? '', 'base64').toString();
}

/** Why the export's statement is not the word of this identity. Undefined when it is. */
export function checkIdentity(
  dir: string,
  statement: ReleaseStatement,
  wanted: Identity,
  root: TrustMaterial,
): LedgerFinding | undefined {
  const name = NAMES.keylessBundle;
  const text = readBundleFile(dir, name);
  if (text === undefined) {
    const next = 'It was exported without --sigstore. Ask its publisher for their key, and pass --trust.';
    return { code: 'identity-missing', message: `the export has no ${name}, so no identity signed it`, next };
  }
  let signed: Signed;
  try {
    signed = verifyBundle(text, root);
  } catch (error) {
    const next =
      'If it was signed by another Sigstore instance, or with newer keys, pass that --trusted-root.';
    return { code: 'identity-unverified', message: `${name} does not verify: ${messageOf(error)}`, next };
  }
  const { payload, identity, issuer } = signed;
  const isSame =
    validatorFor('statement')(payload) &&
    digestOfJson(withKeylessBundle(payload, sha256(text))) === digestOfJson(statement);
  if (!isSame)
    return { code: 'identity-unverified', message: `${name} signs another statement than ${NAMES.bundle}` };
  // The library's own policy is an unanchored pattern, which a longer name would match too.
  if (identity === wanted.identity && issuer === wanted.issuer) return undefined;
  const message = `${name} is signed by ${identity} of ${issuer}, and not by ${wanted.identity} of ${wanted.issuer}`;
  return { code: 'identity-mismatch', message };
}

interface Signed extends Partial<Identity> {
  payload: unknown;
}

function verifyBundle(text: string, root: TrustMaterial): Signed {
  const bundle = bundleFromJSON(parseJsonObject(text));
  const { content } = bundle;
  if (content.$case !== 'dsseEnvelope' || content.dsseEnvelope.payloadType !== PAYLOAD_TYPE) {
    throw new Error('it holds no in-toto statement');
  }
  const { identity } = new Verifier(root).verify(toSignedEntity(bundle));
  return {
    payload: parseJsonObject(content.dsseEnvelope.payload.toString()),
    identity: identity?.subjectAlternativeName,
    issuer: identity?.extensions?.issuer,
  };
}
