import { createHash, generateKeyPairSync } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { fulcioHandler, initializeCA, initializeCTLog, initializeTLog, rekorHandler } from '@sigstore/mock';
import { serve } from '../../support/servers.js';

const newKeys = () => generateKeyPairSync('ec', { namedCurve: 'P-256' });
const hash = (bytes) => createHash('sha256').update(bytes).digest();
const base64 = ({ buffer, byteOffset, byteLength }) =>
  Buffer.from(buffer, byteOffset, byteLength).toString('base64');

/** A token that names an identity. The mock checks no signature. */
export function identityToken(sub, iss) {
  return [{ alg: 'none' }, { sub, iss }, {}]
    .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
    .join('.');
}

/** A Fulcio and a Rekor on loopback, and the trusted root that names them. */
export async function mockSigstore(t) {
  const handlers = [];
  const url = await serve(t, async (request, response) => {
    const body = await text(request);
    const handler = handlers.find(({ path }) => path === request.url);
    const answer = (await handler?.fn(request.url.includes('/log/') ? asStored(body) : body)) ?? {
      statusCode: 404,
    };
    response.writeHead(answer.statusCode, { 'content-type': 'application/json' }).end(answer.response);
  });
  const ctlog = await initializeCTLog(newKeys());
  const ca = await initializeCA(newKeys(), ctlog);
  const tlog = await initializeTLog(url, newKeys());
  handlers.push(fulcioHandler(ca), rekorHandler(tlog));

  const validFor = { start: '2000-01-01T00:00:00Z' };
  const logOf = ({ publicKey }) => ({
    baseUrl: url,
    hashAlgorithm: 'SHA2_256',
    publicKey: { rawBytes: base64(publicKey), keyDetails: 'PKIX_ECDSA_P256_SHA_256', validFor },
    logId: { keyId: base64(hash(publicKey)) },
  });
  const root = {
    mediaType: 'application/vnd.dev.sigstore.trustedroot+json;version=0.1',
    certificateAuthorities: [
      { uri: url, certChain: { certificates: [{ rawBytes: base64(ca.rootCertificate) }] }, validFor },
    ],
    tlogs: [logOf(tlog)],
    ctlogs: [logOf(ctlog)],
  };
  return { url, root };
}

/** The mock logs a request as it was sent. Rekor keeps only its hashes and its signature. */
function asStored(request) {
  const { spec, ...kind } = JSON.parse(request);
  const { envelope, verifiers } = spec.proposedContent;
  const { payload, signatures } = JSON.parse(envelope);
  const hashOf = (bytes) => ({ algorithm: 'sha256', value: hash(bytes).toString('hex') });
  return JSON.stringify({
    ...kind,
    spec: {
      envelopeHash: hashOf(envelope),
      payloadHash: hashOf(Buffer.from(payload, 'base64')),
      signatures: [{ signature: signatures[0].sig, verifier: verifiers[0] }],
    },
  });
}
