import { isUtf8 } from 'node:buffer';
import { ProofError } from '../core/errors.js';
import { isObject, parseJsonObject } from '../core/json.js';
import { formatEnvelope, signEnvelope } from './signing/envelope.js';
import type { Signer } from './signing/signer.js';
import type { Draft, Entry, Resource } from './entry.js';

export type Statement = Pick<Entry, 'type' | 'subject' | 'predicate'>;

/** The most that a line may hold, without its LF. */
export const MAX_LINE_BYTES = 65_535;
/** Base64 makes four bytes of three, and the rest of an envelope takes under 256. */
const MAX_PAYLOAD_BYTES = Math.floor((MAX_LINE_BYTES - 256) / 4) * 3;

const STATEMENT_TYPE = 'https://in-toto.io/Statement/v1';
const OUR_TYPE = /^urn:proofledger:([\w.-]+):v1$/;
const OUR_START = /^\{"_type":"[^"]+","predicateType":"urn:proofledger:([\w.-]+):v1",/;

/** Whether a draft is small enough to be a record. What is larger belongs in evidence. */
export function fitsInRecord(draft: Draft): boolean {
  return payloadOf(draft).length <= MAX_PAYLOAD_BYTES;
}

/** The record's line, without its LF. */
export function signDraft(draft: Draft, signer: Signer): Buffer {
  const payload = payloadOf(draft);
  if (payload.length > MAX_PAYLOAD_BYTES) {
    const message = `a ${draft.type} record of ${payload.length} bytes is over the limit of ${MAX_PAYLOAD_BYTES}`;
    throw new ProofError('record-too-large', message, 'Shorten its text. Nothing was appended.');
  }
  return Buffer.from(formatEnvelope(signEnvelope(payload, signer)));
}

function payloadOf({ type, subject, predicate }: Draft): Buffer {
  const predicateType = `urn:proofledger:${type}:v1`;
  return Buffer.from(JSON.stringify({ _type: STATEMENT_TYPE, predicateType, subject, predicate }));
}

export function parseStatement(payload: Buffer): Statement | undefined {
  if (!isUtf8(payload)) return undefined;
  const text = payload.toString();
  const { _type, predicateType, subject, predicate } = parseJsonObject(text) ?? {};
  if (_type !== STATEMENT_TYPE || typeof predicateType !== 'string' || !isObject(predicate)) return undefined;
  if (!Array.isArray(subject) || !subject.every(isResource)) return undefined;
  const type = OUR_TYPE.exec(predicateType)?.[1] ?? predicateType;
  // A bare word is no URI, and would pass for one of our short names.
  if (!predicateType.includes(':') || (leadingType(text) ?? type) !== type) return undefined;
  return { type, subject, predicate };
}

/** The type of a statement that starts as ours do, found without parsing it. */
export function leadingType(text: string): string | undefined {
  return OUR_START.exec(text)?.[1];
}

function isResource(value: unknown): value is Resource {
  return isObject(value) && typeof value['name'] === 'string' && isObject(value['digest']);
}
