import fc from 'fast-check';
import t from 'tap';
import {
  decodeBase64,
  formatEnvelope,
  parseEnvelope,
  signEnvelope,
} from '../../../src/ledger/signing/envelope.js';
import { parseCheckpoint, parseNote, signNote } from '../../../src/ledger/signing/note.js';
import { newSigner } from '../../support/ledgers.js';

const signer = newSigner();
const holds = (t, name, ...property) =>
  t.doesNotThrow(() => fc.assert(fc.property(...property), { seed: 4, numRuns: 2000 }), name);

const envelopes = fc.uint8Array({ maxLength: 40 }).map((bytes) => signEnvelope(Buffer.from(bytes), signer));
const checkpoints = fc.record({
  origin: fc.stringMatching(/^[!-*,-~]{1,40}$/),
  size: fc.integer({ min: 1, max: 10 ** 14 }),
  root: fc.uint8Array({ minLength: 32, maxLength: 32 }).map((bytes) => Buffer.from(bytes).toString('hex')),
});
const notes = checkpoints.map((checkpoint) => signNote(checkpoint, signer));

/** One character put in, taken out or replaced, anywhere in a text. */
function mutated(texts) {
  const characters = fc.constantFrom('', ...Array.from('"\\ \t\r\n\0=+/-_,:{}[]09AQaw\u00e9\u0141\u2014'));
  return fc.tuple(texts, fc.noBias(fc.nat(10_000)), fc.nat(1), characters).map(([text, at, cut, put]) => {
    const place = at % (text.length + 1);
    return text.slice(0, place) + put + text.slice(place + cut);
  });
}

t.test('an envelope', async (t) => {
  holds(t, 'reads back as it was written', envelopes, (envelope) => {
    const { payload, keyid, signature } = parseEnvelope(formatEnvelope(envelope));
    return (
      payload.equals(envelope.payload) && keyid === signer.key.id && signature.equals(envelope.signature)
    );
  });
  holds(t, 'has one spelling', mutated(envelopes.map(formatEnvelope)), (text) => {
    const envelope = parseEnvelope(text);
    return envelope === undefined || formatEnvelope(envelope) === text;
  });
  holds(
    t,
    'is not made of other text',
    fc.oneof(fc.json(), fc.string({ unit: 'binary' })),
    (text) => !parseEnvelope(text),
  );

  const line = formatEnvelope(signEnvelope(Buffer.from([0xfb, 0xff]), signer));
  const json = JSON.parse(line);
  const [signature] = json.signatures;
  const changed = (fields) => JSON.stringify({ ...json, ...fields });
  const { payload, payloadType, signatures } = json;
  t.ok(parseEnvelope(JSON.stringify({ payload, payloadType, signatures })), 'may order its keys freely');
  const AMBIGUOUS = {
    'a doubled key': line.replace('"payload":', '"payload":"","payload":'),
    'an escape': line.replace('"+/8="', String.raw`"+\/8="`),
    'URL-safe base64': changed({ payload: '-_8=' }),
    'base64 with no padding': changed({ payload: '+/8' }),
    'base64 with spare bits set': changed({ payload: '+/9=' }),
    'padding in the middle': changed({ payload: 'QQ==QUFB' }),
    'another payload type': changed({ payloadType: 'text/plain' }),
    'another field': changed({ note: '' }),
    'no signature': changed({ signatures: [] }),
    'two signatures': changed({ signatures: [signature, signature] }),
    'a short signature': changed({ signatures: [{ ...signature, sig: 'AAAA' }] }),
  };
  for (const [name, text] of Object.entries(AMBIGUOUS))
    t.equal(parseEnvelope(text), undefined, `refuses ${name}`);
});

t.test('base64', async (t) => {
  const texts = fc.oneof(
    mutated(fc.base64String({ maxLength: 24 })),
    fc.stringMatching(/^[AQg+/=_ -]{0,8}$/),
  );
  holds(t, 'is taken exactly when it survives a round trip', texts, (text) => {
    const bytes = Buffer.from(text, 'base64');
    return bytes.toString('base64') === text
      ? decodeBase64(text).equals(bytes)
      : decodeBase64(text) === undefined;
  });
});

t.test('a note', async (t) => {
  holds(t, 'reads back as it was written', checkpoints, (checkpoint) => {
    const note = signNote(checkpoint, signer);
    const same = (read) => Object.entries(checkpoint).every(([name, value]) => read[name] === value);
    return (
      same(parseNote(note)) && same(parseCheckpoint(note)) && same(parseCheckpoint(note.split('\n\n')[0]))
    );
  });
  holds(t, 'has one spelling', mutated(notes), (text) => {
    const note = parseNote(text);
    if (!note) return true;
    const root = Buffer.from(note.root, 'hex').toString('base64');
    const signed = Buffer.concat([note.hint, note.signature]).toString('base64');
    return text === `${note.origin}\n${note.size}\n${root}\n\n\u2014 ${note.origin} ${signed}\n`;
  });
  holds(
    t,
    'is not made of other text',
    fc.string({ unit: 'binary' }),
    (text) => !parseNote(text) && !parseCheckpoint(text),
  );

  const root = Buffer.alloc(32).toString('base64');
  for (const size of ['0', '01', '-1', '1.0', '1e3', ' 1', '9007199254740993']) {
    t.equal(parseCheckpoint(`origin\n${size}\n${root}\n`), undefined, `refuses the size "${size}"`);
  }
});
