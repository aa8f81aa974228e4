// The least that reading a ledger takes, with none of proofledger's code.
import { hash, type KeyObject, verify } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const LF = 0x0a;

interface Envelope {
  payloadType: string;
  payload: string;
  signatures: [{ sig: string }];
}

/** The record lines of each file. */
export function* filesOf(ledger: string): Generator<Buffer[]> {
  for (const name of readdirSync(join(ledger, 'records')).sort()) {
    const bytes = readFileSync(join(ledger, 'records', name));
    const lines: Buffer[] = [];
    for (
      let start = 0, end = bytes.indexOf(LF);
      end !== -1;
      start = end + 1, end = bytes.indexOf(LF, start)
    ) {
      lines.push(bytes.subarray(start, end));
    }
    yield lines.slice(0, -1);
  }
}

export function hashAndParse(ledger: string): void {
  for (const lines of filesOf(ledger)) {
    for (const line of lines) {
      hash('sha256', line);
      JSON.parse(Buffer.from(envelopeOf(line).payload, 'base64').toString());
    }
  }
}

/** The time spent in the signature checks alone: reading and decoding are left out. */
export function timeSignatures(ledger: string, key: KeyObject, now: () => number): number {
  let spent = 0;
  for (const lines of filesOf(ledger)) {
    const records = lines.map((line) => signedIn(envelopeOf(line)));
    const start = now();
    const isValid = records.every(([data, signature]) => verify(null, data, key, signature));
    spent += now() - start;
    if (!isValid) throw new Error(`a signature in ${ledger} is not valid`);
  }
  return spent;
}

function envelopeOf(line: Buffer): Envelope {
  return JSON.parse(line.toString('latin1')) as Envelope;
}

function signedIn({ payloadType, payload, signatures: [{ sig }] }: Envelope): [Buffer, Buffer] {
  const body = Buffer.from(payload, 'base64');
  const start = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} `);
  return [Buffer.concat([start, body]), Buffer.from(sig, 'base64')];
}
