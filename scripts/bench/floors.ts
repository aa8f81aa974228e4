// The least that reading a ledger takes, with none of proofledger's code.
import { hash, type KeyObject, verify } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Envelope {
  payloadType: string;
  payload: string;
  signatures: [{ sig: string }];
}

/** The record lines of each file. */
export function* filesOf(ledger: string): Generator<string[]> {
  for (const name of readdirSync(join(ledger, 'records')).sort()) {
    yield readFileSync(join(ledger, 'records', name), 'utf8')
      .split('\n')
      .slice(0, -2);
  }
}

export function hashAndParse(ledger: string): void {
  for (const lines of filesOf(ledger)) {
    for (const line of lines) {
      hash('sha256', line);
      JSON.parse(Buffer.from((JSON.parse(line) as Envelope).payload, 'base64').toString());
    }
  }
}

/** The time spent in the signature checks alone: reading and decoding are left out. */
export function timeSignatures(ledger: string, key: KeyObject, now: () => number): number {
  let spent = 0;
  for (const lines of filesOf(ledger)) {
    const records = lines.map((line) => signedIn(JSON.parse(line) as Envelope));
    const start = now();
    const isValid = records.every(([data, signature]) => verify(null, data, key, signature));
    spent += now() - start;
    if (!isValid) throw new Error(`a signature in ${ledger} is not valid`);
  }
  return spent;
}

function signedIn({ payloadType, payload, signatures: [{ sig }] }: Envelope): [Buffer, Buffer] {
  const body = Buffer.from(payload, 'base64');
  const start = Buffer.from(`DSSEv1 ${payloadType.length} ${payloadType} ${body.length} `);
  return [Buffer.concat([start, body]), Buffer.from(sig, 'base64')];
}
