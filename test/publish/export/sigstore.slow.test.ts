import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { answersOf, codesOf, copyOf, NO_PROXY, publisher, signAgain } from '../../support/exports.js';
import { needs } from '../../support/needs.js';
import { tempFolder, world } from '../../support/world.js';
import { identityToken, mockSigstore } from './sigstore-mock.js';

const KEYLESS = 'keyless.sigstore.json';
const IDENTITY = 'https://ci.example/acme/greet/release.yml@refs/tags/v1.0.0';
const ISSUER = 'https://issuer.example';

const { url, root } = await mockSigstore(t);
const author = await publisher(t);
const auditor = world(t, {
  'root.json': root,
  'other-root.json': (await mockSigstore(t)).root,
  'junk.json': '{}',
});

function sign(name, { token = identityToken(IDENTITY, ISSUER), rekor = url } = {}) {
  const flags = ['--sigstore', '--fulcio-url', url, '--rekor-url', rekor];
  return author.cli(['export', '--out', `../${name}`, '--json', ...flags], {
    env: { ...NO_PROXY, SIGSTORE_ID_TOKEN: token },
  });
}

async function audit(
  source,
  { identity = IDENTITY, issuer = ISSUER, trustedRoot = ['--trusted-root', 'root.json'] } = {},
) {
  return (
    await auditor.cli(['audit', source, '--identity', identity, '--issuer', issuer, ...trustedRoot, '--json'])
  ).json;
}

const { out: proof } = (await sign('proof')).json;

t.test('trust comes from the identity, or still from the key', async (t) => {
  t.hasStrict(await audit(proof), {
    ok: true,
    trust: { keys: [author.key], source: `the Sigstore identity ${IDENTITY}` },
  });
  t.equal((await auditor.cli(['audit', proof, '--trust', author.key])).code, 0);
  t.match(
    (await auditor.cli(['audit', proof, '--json'])).json,
    { intact: true, trusted: false },
    'but not from the bundle alone',
  );
});

t.test('anything but that identity, of that issuer, under that root, is untrusted', async (t) => {
  const rows = {
    'the start of the name': [proof, { identity: 'https://ci.example/acme/greet' }, 'identity-mismatch'],
    'a pattern': [proof, { identity: '.*' }, 'identity-mismatch'],
    'another issuer': [proof, { issuer: `${ISSUER}/` }, 'identity-mismatch'],
    'another root': [proof, { trustedRoot: ['--trusted-root', 'other-root.json'] }, 'identity-unverified'],
    'the public root, as shipped': [proof, { trustedRoot: [] }, 'identity-unverified'],
    'no keyless bundle': [await author.exportTo('plain'), {}, 'identity-missing'],
  };
  for (const [what, [source, options, code]] of Object.entries(rows)) {
    const answer = await audit(source, options);
    t.strictSame(
      [answersOf(answer), codesOf(answer)],
      [{ ok: false, intact: true, trusted: false, supported: true }, [code]],
      what,
    );
  }
});

t.test('the keyless bundle vouches for no other statement, and is a file of the export', async (t) => {
  const copy = copyOf(t, proof);
  signAgain(copy, author.signer, (basis) => basis.left_out.push('greet'));
  t.match(await audit(copy), { intact: true, trusted: false, findings: [{ message: 'another statement' }] });
  appendFileSync(join(copy, KEYLESS), '\n');
  t.hasStrict(await audit(copy), { intact: false, findings: [{ code: 'export-file-edited' }] });
  rmSync(join(copy, KEYLESS));
  t.hasStrict(await audit(copy), { intact: false, findings: [{ code: 'export-file-missing' }] });
});

t.test('what cannot be done exits 2, and writes nothing', async (t) => {
  t.hasStrict(await sign('none', { token: '' }), {
    code: 2,
    json: { error: { code: 'sigstore-no-identity' } },
  });
  const garbled = await sign('none', { token: 'hush-hush' });
  t.hasStrict(garbled, { code: 2, json: { error: { code: 'sigstore-no-identity' } } });
  t.notMatch(garbled.stdout + garbled.stderr, 'hush');
  t.hasStrict(await sign('none', { rekor: `${url}/gone` }), {
    code: 2,
    json: { error: { code: 'sigstore-failed' } },
  });
  t.match(await author.cli(['export', '--out', '../none', '--fulcio-url', url]), {
    code: 2,
    stderr: 'go together',
  });
  t.notOk(existsSync(join(author.root, 'none')));

  t.match(await auditor.cli(['audit', proof, '--identity', IDENTITY]), { code: 2, stderr: '--issuer' });
  t.hasStrict(await audit(proof, { trustedRoot: ['--trusted-root', 'junk.json'] }), {
    error: { code: 'trusted-root-invalid' },
  });
});

t.test('cosign verifies the keyless bundle', needs('cosign', 'bwrap'), async (t) => {
  const offline = ['--bind', '/', '/', '--dev', '/dev', '--unshare-net', '--setenv', 'HOME', tempFolder(t)];
  const flags = [
    '--bundle',
    join(proof, KEYLESS),
    '--trusted-root',
    'root.json',
    '--certificate-oidc-issuer',
    ISSUER,
    '--type',
    'https://in-toto.io/attestation/test-result/v0.1',
  ];
  const verify = (identity) =>
    auditor.exec('bwrap', [
      ...offline,
      'cosign',
      'verify-blob-attestation',
      ...flags,
      '--certificate-identity',
      identity,
      join(proof, 'subject.tgz'),
    ]);
  t.match(await verify(IDENTITY), { code: 0, stderr: /Verified OK/ });
  t.not((await verify('https://ci.example/other')).code, 0);
});
