import { attest } from 'sigstore';
import { errnoOf, messageOf, ProofError } from '../../core/errors.js';
import type { ReleaseStatement } from '../../core/generated/types.js';
import type { KeylessServices } from '../../core/options.js';
import { PAYLOAD_TYPE } from '../../ledger/signing/envelope.js';

const TIMEOUT_MS = 15_000;

/** Signs the statement as the CI job's identity, enters it in the log, and returns the bundle's text. */
export async function signKeylessly(
  statement: ReleaseStatement,
  { fulcioUrl, rekorUrl }: KeylessServices,
): Promise<string> {
  const options = { fulcioURL: fulcioUrl, rekorURL: rekorUrl, timeout: TIMEOUT_MS };
  try {
    return `${JSON.stringify(await attest(Buffer.from(JSON.stringify(statement)), PAYLOAD_TYPE, options))}\n`;
  } catch (error) {
    throw explained(error);
  }
}

function explained(error: unknown): ProofError {
  // The library's own words would quote the token.
  if (errnoOf(error)?.startsWith('IDENTITY_TOKEN')) {
    const next =
      'On GitHub Actions, give the job `id-token: write`. Elsewhere, put an OIDC token for the audience sigstore in $SIGSTORE_ID_TOKEN.';
    return new ProofError('sigstore-no-identity', '--sigstore found no usable identity token', next);
  }
  const next = 'Check the token, the network and the addresses of Fulcio and Rekor. Nothing was written.';
  return new ProofError('sigstore-failed', `keyless signing failed: ${messageOf(error)}`, next, {
    cause: error,
  });
}
