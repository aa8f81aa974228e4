// What a package says of its own proof, under the key `proofledger` of its package.json.
import { ProofError } from '../../../core/errors.js';
import { isObject, textsIn } from '../../../core/json.js';
import { releaseLabel, type Subject } from '../../../core/subject.js';
import { isFingerprint } from '../../../ledger/signing/keys.js';
import { readManifest } from './manifest.js';

export function declaredKeys(published: Subject): string[] {
  return textsIn([declared(published)['trust']].flat()).filter(isFingerprint);
}

/** The address of its export. Only http(s) counts, since a stranger's manifest must not name a file of the auditor's. */
export function declaredProof(published: Subject): string {
  const { release } = published;
  const { proof } = declared(published);
  const next = `Ask its publisher for the export, and run \`proofledger audit proof.tgz --subject npm:${releaseLabel(release)}\`.`;
  if (proof === undefined) {
    const message = `${releaseLabel(release)} names no proof: its package.json has no proofledger.proof`;
    throw new ProofError('proof-not-named', message, next);
  }
  const url = typeof proof === 'string' ? proof.replaceAll('{version}', () => release.version ?? '') : '';
  if (/^https?:\/\//i.test(url) && URL.canParse(url)) return url;
  const message = `proofledger.proof in the package.json of ${releaseLabel(release)} is no http(s) address`;
  throw new ProofError('proof-not-named', message, next);
}

function declared(published: Subject): Record<string, unknown> {
  const settings: unknown = readManifest(published)?.['proofledger'];
  return isObject(settings) ? settings : {};
}
