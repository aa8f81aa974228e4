import { isObject, parseJsonObject } from '../../core/json.js';
import type { Signer } from './signer.js';

export const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** The layout that `formatEnvelope` writes, before and after the payload. */
const OUR_START = `{"payloadType":"${PAYLOAD_TYPE}","payload":"`;
const OUR_END = /^","signatures":\[\{"keyid":"(SHA256:[\w+/]{43})","sig":"([\w+/]{86}==)"\}\]\}$/;

/** A DSSE envelope with one signature. */
export interface Envelope {
  payload: Buffer;
  /** The fingerprint of the key that is said to have signed. */
  keyid: string;
  signature: Buffer;
}

export function signEnvelope(payload: Buffer, signer: Signer): Envelope {
  return { payload, keyid: signer.key.id, signature: signer.sign(signedBytes(payload)) };
}

/** DSSE's pre-authentication encoding: what the signature covers. */
export function signedBytes(payload: Buffer): Buffer {
  return Buffer.concat([
    Buffer.from(`DSSEv1 ${PAYLOAD_TYPE.length} ${PAYLOAD_TYPE} ${payload.length} `),
    payload,
  ]);
}

export function formatEnvelope({ payload, keyid, signature }: Envelope): string {
  const signatures = [{ keyid, sig: signature.toString('base64') }];
  return JSON.stringify({ payloadType: PAYLOAD_TYPE, payload: payload.toString('base64'), signatures });
}

/**
 * Undefined unless the text is an envelope that every parser reads alike. Node decodes junk base64
 * without an error and keeps the last of two equal keys, so both must survive a round trip.
 */
export function parseEnvelope(text: string): Envelope | undefined {
  const fields = cutOurLayout(text) ?? parseAnyLayout(text);
  const payload = decodeBase64(fields?.payload);
  const signature = decodeBase64(fields?.sig);
  const keyid = fields?.keyid;
  return payload && signature?.length === 64 && typeof keyid === 'string'
    ? { payload, keyid, signature }
    : undefined;
}

type Fields = Record<'payload' | 'keyid' | 'sig', unknown>;

/** Parsing a line as JSON and writing it again costs three times as much as hashing it. */
function cutOurLayout(text: string): Fields | undefined {
  if (!text.startsWith(OUR_START)) return undefined;
  const end = text.indexOf('"', OUR_START.length);
  const [, keyid, sig] = OUR_END.exec(text.slice(end)) ?? [];
  return sig ? { payload: text.slice(OUR_START.length, end), keyid, sig } : undefined;
}

function parseAnyLayout(text: string): Fields | undefined {
  const json = parseJsonObject(text);
  if (json?.['payloadType'] !== PAYLOAD_TYPE || Object.keys(json).length !== 3) return undefined;
  const [only, another] = Array.isArray(json['signatures']) ? (json['signatures'] as unknown[]) : [];
  if (!isObject(only) || another !== undefined || Object.keys(only).length !== 2) return undefined;
  if (JSON.stringify(json) !== text) return undefined;
  return { payload: json['payload'], keyid: only['keyid'], sig: only['sig'] };
}

/** Standard, padded base64, and nothing that only resembles it. */
export function decodeBase64(text: unknown): Buffer | undefined {
  if (typeof text !== 'string') return undefined;
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text ? bytes : undefined;
}
