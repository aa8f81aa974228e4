import { verify } from 'node:crypto';
import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProofError } from '../../core/errors.js';
import { textAt, valueAt } from '../../core/json-fields.js';
import type { ReleaseStatement } from '../../core/generated/types.js';
import { parseJsonObject } from '../../core/json.js';
import { LIMITS } from '../../core/limits.js';
import { validatorFor } from '../../core/validators.js';
import type { GateRules } from '../../gate/rules.js';
import type { LedgerFinding } from '../../ledger/entry.js';
import {
  type Envelope,
  formatEnvelope,
  parseEnvelope,
  signedBytes,
  signEnvelope,
} from '../../ledger/signing/envelope.js';
import { keyFromInfo } from '../../ledger/signing/keys.js';
import type { Signer } from '../../ledger/signing/signer.js';
import { NAMES } from './layout.js';

/** A Sigstore bundle around the statement, signed with a key. */
export function signBundle(statement: object, signer: Signer): string {
  return formatBundle(signEnvelope(Buffer.from(JSON.stringify(statement)), signer));
}

function formatBundle(envelope: Envelope): string {
  const bundle = {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: { publicKey: { hint: envelope.keyid } },
    dsseEnvelope: parseJsonObject(formatEnvelope(envelope)),
  };
  return `${JSON.stringify(bundle)}\n`;
}

/** An export's statement, if the key that it names has signed it. That says nothing yet of trust. */
export function readStatement(dir: string): { statement: ReleaseStatement } | { finding: LedgerFinding } {
  const refuse = (code: string, what: string, next?: string): { finding: LedgerFinding } => ({
    finding: { code, message: `${NAMES.bundle} ${what}`, ...(next && { next }) },
  });
  const text = readBundleFile(dir, NAMES.bundle);
  if (text === undefined) return refuse('export-file-missing', 'is missing, or is not a plain file');
  const envelope = parseBundle(text);
  if (!envelope) return refuse('statement-invalid', 'is not a bundle as proofledger writes it');

  const statement = parseJsonObject(envelope.payload.toString());
  const validate = validatorFor('statement');
  if (!validate(statement)) {
    const [error] = validate.errors ?? [];
    const why = `${error?.instancePath || 'it'} ${error?.message}`;
    return refuse(
      'statement-invalid',
      `holds no release statement: ${why}`,
      'If a later proofledger wrote it, upgrade.',
    );
  }
  const key = keyFromInfo(statement.predicate.proofledger.key);
  const isSigned =
    key?.id === envelope.keyid && verify(null, signedBytes(envelope.payload), key.object, envelope.signature);
  return isSigned ? { statement } : refuse('statement-signature', 'does not match its signature');
}

/** The rules that an export names. It asks as little of the bundle's form as it can, since a later one may differ. */
export function rulesNamedIn(dir: string, known: readonly GateRules[]): GateRules {
  const envelope = parseJsonObject(readBundleFile(dir, NAMES.bundle) ?? '')?.['dsseEnvelope'];
  const payload = Buffer.from(textAt(envelope, 'payload'), 'base64');
  const basis = valueAt(parseJsonObject(payload.toString()), 'predicate', 'proofledger');
  const version = valueAt(basis, 'rules') ?? 1;
  const rules = known.find((each) => each.version === version);
  if (rules) return rules;

  // A number that was edited after signing is damage, which the checks that follow will report.
  const key = keyFromInfo({ id: textAt(basis, 'key', 'id'), pem: textAt(basis, 'key', 'pem') });
  const signatures = [valueAt(envelope, 'signatures')]
    .flat()
    .map((each) => Buffer.from(textAt(each, 'sig'), 'base64'));
  if (key && !signatures.some((each) => verify(null, signedBytes(payload), key.object, each)))
    return known[0] as GateRules;
  throw new ProofError(
    'rules-unknown',
    `this export follows version ${JSON.stringify(version).slice(0, 20)} of the gate's rules, and this proofledger knows them only up to version ${known.at(-1)?.version}`,
    'To check it, upgrade proofledger: `npm install --global proofledger@latest`.',
  );
}

/** Undefined unless it is a plain file. One past the limit reads as empty. */
export function readBundleFile(dir: string, name: string): string | undefined {
  const path = join(dir, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  return stats.size > LIMITS.bundleBytes ? '' : readFileSync(path, 'utf8');
}

/** No signature covers the bundle's own bytes, so there is only one way to write it. */
function parseBundle(text: string): Envelope | undefined {
  const envelope = parseEnvelope(text.slice(text.lastIndexOf('{"payloadType"'), -'}\n'.length));
  return envelope && formatBundle(envelope) === text ? envelope : undefined;
}
