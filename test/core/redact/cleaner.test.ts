import { generateKeyPairSync } from 'node:crypto';
import { inspect } from 'node:util';
import fc from 'fast-check';
import t from 'tap';
import { createCleaner } from '../../../src/core/redact/cleaner.js';
import { createMasker } from '../../../src/core/redact/secrets.js';
import { githubToken, noise, npmToken } from '../../support/fake-secrets.js';

const paths = {
  '<home>': '/srv/ada',
  '<project>': '/srv/ada/my café/',
  '<root>': '/',
  '<windows>': 'D:\\people\\ada',
  '<registry>': 'https://npm.example.invalid:8443/mirror/',
};
const value = `p@ss "é"/${noise(80)}?>`;
const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' }).toString();
const clean = createCleaner({ paths, secrets: { TOKEN: value, PIN: '4821', CI: 'true', EMPTY: '' } });
const base64 = (text) => Buffer.from(text).toString('base64');

t.test('places become placeholders', async (t) => {
  for (const [text, want] of [
    ['at /srv/ada/x.js:1', 'at <home>/x.js:1'],
    ['in /srv/ada.', 'in <home>.'],
    ['/srv/ada/my café/a', '<project>/a'],
    ['/srv/ada/my cafés', '<home>/my cafés'],
    ['file:///srv/ada/my%20caf%C3%A9/a', 'file://<project>/a'],
    ['?u=file%3A%2F%2F%2Fsrv%2Fada%2Fx', '?u=file%3A%2F%2F<home>%2Fx'],
    ['cc -I/srv/ada "a\\n/srv/ada" \x1b[32m/srv/ada', 'cc -I<home> "a\\n<home>" \x1b[32m<home>'],
    ['"D:\\\\people\\\\ada\\\\x" D:/people/ada', '"<windows>\\\\x" <windows>'],
    ['GET https://npm.example.invalid:8443/mirror/ms', 'GET <registry>/ms'],
    ['ENOTFOUND npm.example.invalid', 'ENOTFOUND <registry>'],
  ])
    t.equal(clean(text), want);
  for (const text of ['/srv/adam', '/srv/ada-2', '/srv/ada.bak', '/mnt/srv/ada', '/usr/bin'])
    t.equal(clean(text), text);
});

t.test('a given secret is masked in every encoding', async (t) => {
  const forms = {
    plain: value,
    json: JSON.stringify(value),
    'json in json': JSON.stringify(JSON.stringify(value)),
    url: encodeURIComponent(value),
    form: new URLSearchParams({ a: value }).toString(),
    hex: Buffer.from(value).toString('hex'),
    base64url: Buffer.from(value).toString('base64url'),
    'wrapped base64': base64(`${value}\n`).replaceAll(/.{76}/g, '$&\r\n'),
    'after one byte': base64(`a${value}z`),
    'after two bytes': base64(`ab${value}z`),
  };
  for (const [name, form] of Object.entries(forms))
    t.match(clean(form), /^.{0,4}\[secret:TOKEN\].{0,8}$/, name);
});

t.test('a given secret is masked however often it is escaped', async (t) => {
  const ESCAPES = {
    Node: (text) => inspect({ text }),
    JSON: (text) => JSON.stringify(text),
    'Node, then JSON': (text) => JSON.stringify(inspect(text)),
    'JSON, three times': (text) => JSON.stringify(JSON.stringify(JSON.stringify(text))),
    'printf %q': (text) => text.replaceAll(/[\\"'`&]/g, '\\$&'),
    XML: (text) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;'),
  };
  for (const secret of ['zq\\7', '\\zq7', 'zq\\nzq', 'zq\\"zq&zq', `zq\\'"\`zq`, 'zq\t\x1bzq\\zq\\']) {
    for (const [name, escape] of Object.entries(ESCAPES))
      t.notMatch(createMasker({ A: secret })(escape(secret)), /zq/, `${JSON.stringify(secret)} by ${name}`);
  }
  t.equal(createMasker({ A: '\\\\\\\\' })('a\\b'), 'a\\b');
  t.equal(createMasker({ DB: 'postgres://ada:open-sesame@db/x' })('got open-sesame'), 'got [secret:DB]');
});

t.test('short values, several lines and overlaps', async (t) => {
  t.equal(clean('pin 4821, id a48210, true'), 'pin [secret:PIN], id a48210, true');
  const mask = createMasker({ KEY: 'first line\nsecond line\n', A: 'abcdefgh12', B: 'gh12345678' });
  t.equal(mask('first line\r\nsecond line\n'), '[secret:KEY]\n');
  t.equal(mask('> first line\n> second line'), '> [secret:KEY]\n> [secret:KEY]');
  t.equal(mask('abcdefgh12345678!'), '[secret:A]!');
  t.equal(mask(githubToken), githubToken, 'a masker leaves all else alone');
});

t.test('no secret survives, wherever it stands', async () => {
  const secrets = fc.string({ minLength: 12, unit: 'grapheme' }).filter((text) => text.trim().length >= 12);
  const survivesNowhere = fc.property(secrets, fc.string(), fc.string(), (secret, before, after) => {
    return !createMasker({ X: secret })(before + secret + after).includes(secret.trim());
  });
  fc.assert(survivesNowhere, { seed: 1 });
});

t.test('known shapes are masked', async (t) => {
  for (const [text, want] of [
    [`token=${githubToken} "\\n${npmToken}"`, 'token=[secret] "\\n[secret]"'],
    [`a\n${pem}b`, 'a\n[secret]\nb'],
    [JSON.stringify(pem), '"[secret]\\n"'],
    [pem.slice(0, 80), '[secret]'],
    [`db://ada:${noise(9)}@db.example.invalid/x`, 'db://ada:[secret]@db.example.invalid/x'],
    [`Authorization: Bearer ${noise(30)}`, 'Authorization: Bearer [secret]'],
    [`//r.example.invalid/:_authToken=${noise(30)}`, '//r.example.invalid/:_authToken=[secret]'],
  ])
    t.equal(clean(text), want);
  for (const text of [
    'http://localhost:80/@scope/a',
    'ssh://git@example.invalid/a',
    'task-proj-x',
    'f'.repeat(64),
  ])
    t.equal(clean(text), text);
});

t.test('text that nearly matches everywhere is got through', async (t) => {
  for (const unit of ['://a:', 'eyJ', '-eyJ', `${pem.split('\n')[0]} `, '/srv/ad', '\n', 'a']) {
    const text = unit.repeat(2 ** 20 / unit.length);
    t.ok(clean(text) === text, JSON.stringify(unit));
  }
});
