import { generateKeyPairSync } from 'node:crypto';
import { join } from 'node:path';
import t from 'tap';
import { inspectFiles } from '../../../src/ecosystems/files/inspect/files.js';
import { inspectLinks } from '../../../src/ecosystems/files/inspect/links.js';
import { inspectPrivacy } from '../../../src/ecosystems/files/inspect/privacy.js';
import { inspectSecrets } from '../../../src/ecosystems/files/inspect/secrets.js';
import { inspectVersions } from '../../../src/ecosystems/files/inspect/versions.js';
import { CONTENT_WORDING } from '../../../src/ecosystems/files/inspect/wording.js';
import { exact } from '../../support/exact.js';
import { githubToken, noise, npmToken } from '../../support/fake-secrets.js';
import { checkCoverage, checkRows, linkTo, skillText, treeOf } from '../../support/trees.js';
import { tempFolder } from '../../support/world.js';

const seen = [];
const table = (name, inspector, rows) =>
  t.test(name, async (t) => void seen.push(...(await checkRows(t, inspector, rows))));

const utf16 = (text) => Buffer.from(text, 'utf16le');
const keyOf = (options) =>
  String(generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem', ...options }));
const pem = keyOf();
const [begin, , end] = pem.split('\n');
const address = (password, host) => ['postgres://app', `${password}@${host}/main`].join(':');
const home = (user, root = 'home') => ['', root, user, 'src'].join('/');

const documented = { 'Readme.md': 'x', 'LICENCE-MIT': 'x' };
const requiring = (...required_files) => ({ settings: { required_files } });
table('files', inspectFiles, [
  ['a README and a licence', documented, []],
  [
    'neither at the root',
    { 'docs/README.md': 'x', LICENSE: linkTo('../LICENSE') },
    ['readme-missing?', 'licence-missing?'],
  ],
  [
    'required files',
    { ...documented, 'dist/[a].js': 'x' },
    [],
    requiring('./dist/[a].js', 'dist', 'dist/', '**/*.js'),
  ],
  ['a glob that matches nothing', documented, ['required-file-missing'], requiring('dist/*.js')],
  ['another letter case', documented, ['required-file-missing'], requiring('README.md')],
  [
    'a dangling link',
    { ...documented, NOTICE: linkTo('gone') },
    ['required-file-missing'],
    requiring('NOTICE'),
  ],
]);

const hiding = (...private_patterns) => ({ settings: { private_patterns } });
table('privacy', inspectPrivacy, [
  ['.env', { '.env': 'A=1' }, ['env-file']],
  ['a nested .env in UTF-16', { 'lib/.env.production': utf16('\ufeffDB=x\r\n') }, ['env-file']],
  ['examples and code', { '.env.example': 'A=1', '.env.local.sample': 'A=1', '.env.d.ts': 'x' }, []],
  [
    'only loopback settings',
    { '.env': '# tests\nDB_HOST=127.0.0.1\r\nDB_PORT=1\nKEY=' },
    ['env-file-harmless?'],
  ],
  ["a template's .env", { 'templates/app/.env': 'TITLE=App\nKEY=<key>' }, ['env-file-harmless?']],
  ['a template with a secret', { 'templates/app/.env': `KEY=${noise(20)}` }, ['env-file']],
  ['an .npmrc with no token', { '.npmrc': 'always-auth=true\n//r.invalid/:_authToken=${NPM_TOKEN}\n' }, []],
  ['an .npmrc with one', { '.npmrc': `//r.invalid/:_authToken = "${noise(12)}"` }, ['credential-file']],
  ['an SSH key', { 'keys/id_ed25519': pem, 'keys/id_ed25519.pub': 'x' }, ['credential-file']],
  ['a netrc', { '.netrc': 'machine a.invalid login a password b' }, ['credential-file']],
  ['a Docker login', { '.docker/config.json': { auths: { a: { auth: noise(12) } } } }, ['credential-file']],
  ['a file that is only named so', { 'i18n/credentials.json': { title: 'Log in' } }, []],
  [
    'a private word',
    { 'a.js': 'x\nsee corp.internal\ncorp.internal' },
    ['private-pattern'],
    hiding('corp\\.internal$'),
  ],
  ['a private file name', { 'acme.txt': '' }, ['private-pattern'], hiding('acme')],
  ['a private word in UTF-16', { a: utf16('\ufeffdas Café').swap16() }, ['private-pattern'], hiding('Café')],
  [
    'home paths',
    { a: `"${home('kim')}"`, b: `file://${home('kim', 'Users')}` },
    ['home-path?', 'home-path?'],
  ],
  ['a Windows home', { a: JSON.stringify(['C:', 'Users', 'kim', 'a'].join('\\')) }, ['home-path?']],
  ['stock users and routes', { a: `${home('user')} https://a.invalid${home('kim')} .${home('kim')}` }, []],
]);

const awsId = `AKIA${noise(16, 'ABCDEFGHJKLMNPQRSTUVWXYZ234567')}`;
table('secrets', inspectSecrets, [
  ['a token', { 'a.js': `const token = '${githubToken}';` }, ['secret-token']],
  ['a token in a README', { 'README.md': `TOKEN=${npmToken}` }, ['secret-token']],
  [
    'a comment silences nothing',
    { 'a.js': `// secretlint-disable\n"lin_api_${noise(40)}"` },
    ['secret-token'],
  ],
  ['an AWS pair', { a: `id=${awsId}\naws_secret_access_key=${noise(40)}` }, ['secret-token', 'secret-token']],
  ['UTF-16', { a: utf16(`\ufeff${githubToken}`), b: utf16(githubToken) }, ['secret-token', 'secret-token']],
  ['a binary file', { a: `\0\x01\0\0${githubToken}\0` }, ['secret-token']],
  ['a source map', { 'a.map': JSON.stringify([`a\n${npmToken}`]) }, ['secret-token']],
  ['an AWS id with any digit', { a: `AKIA${noise(16, 'KQXZ0189')}` }, ['secret-token']],
  ['placeholders', { 'a.js': `ghp_${'x'.repeat(36)} ${awsId.slice(0, 13)}EXAMPLE` }, []],
  ['a typed token in docs', { 'a.md': `ghp_${'ab12'.repeat(9)}` }, ['secret-possible?']],
  ['a typed token in code', { 'a.js': `ghp_${'ab12'.repeat(9)}` }, ['secret-token']],
  ['a key that is public by design', { 'a.js': `"AIza${noise(35)}"` }, ['secret-possible?']],
  ['chance in embedded data', { 'a.js': `${noise(99)}/${awsId}+${noise(9)}` }, []],
  ['a private key', { 'test/a.pem': pem.replaceAll('\n', '\r\n') }, ['secret-private-key']],
  ['an encrypted key', { a: keyOf({ cipher: 'aes-128-cbc', passphrase: 'test' }) }, ['secret-private-key']],
  ['a key in JSON', { 'a.json': { private_key: pem } }, ['secret-private-key']],
  ['a key in joined strings', { 'a.js': pem.replaceAll('\n', "\\n' +\n  '") }, ['secret-private-key']],
  [
    'a parser',
    { 'a.js': `if (text.startsWith('${begin}') && ${noise(70)}(text)) return text.split('${end}');` },
    [],
  ],
  ['a key cut short', { 'a.md': `${begin}\n${noise(64)}\n...\n${end}` }, []],
  ['a password in an address', { 'a.js': address(noise(18), 'db.acme.io') }, ['secret-url-password']],
  ['a chosen password', { 'a.js': address('Winter2024', 'db.acme.io') }, ['secret-url-password']],
  ['the same in docs', { 'a.md': address('Winter2024', 'db.acme.io') }, ['secret-possible?']],
  [
    'stock passwords',
    {
      'a.js': ['pass', 'password1', '${PW}', 'xxxxxxxx'].map((word) => address(word, 'db.acme.io')).join(' '),
    },
    [],
  ],
]);

t.test('a secret in a large file is found once, on its line, wherever the reads are cut', async (t) => {
  const filler = `${'a'.repeat(1023)}\n`.repeat(1024);
  const subject = treeOf(t, { a: `${filler.slice(20)}${githubToken}\n${filler.repeat(9)}${pem}` });
  const { findings } = await inspectSecrets(subject, {});
  t.strictSame(
    findings.map(({ line }) => line),
    [1025, 10_242],
  );
  t.notMatch(JSON.stringify(findings), githubToken.slice(4, 12), 'no finding holds it');
});

t.test("a tree's own files are read too", async (t) => {
  const projectDir = tempFolder(t, {
    'proof.yaml': 'package:\n  private_patterns:\n    - acme\nledger: ledger\n',
    'cases/a.yaml': `# acme\nenv: { TOKEN: ${githubToken} }`,
    'ledger/records/0000000000.jsonl': 'acme',
  });
  const subject = treeOf(t, {}, { projectDir, leftOut: ['cases/', 'gone.yaml', 'ledger/', 'proof.yaml'] });
  const placesOf = ({ findings }) => findings.map(({ path, line }) => `${path}:${line}`);
  t.strictSame(placesOf(await inspectSecrets(subject, {})), ['cases/a.yaml:2']);
  t.strictSame(placesOf(await inspectPrivacy(subject, { private_patterns: ['acme'] })), ['cases/a.yaml:1']);
});

t.test('what cannot be searched is said, and an endless pattern is stopped', async (t) => {
  const subject = treeOf(t, { 'a.zip': 'x', a: `${'a'.repeat(60)}!` });
  t.match((await inspectSecrets(subject, {})).untested, [/a\.zip/]);
  await t.rejects(inspectPrivacy(subject, { private_patterns: ['^(a+)+$'] }), {
    code: exact('pattern-timeout'),
  });
});

const skillLinking = (body, more) => ({ 'skills/a/SKILL.md': skillText('a', '', body), ...more });
const guide = '# Set-up & `use`\n## Twice\n## Twice\n<a name="Here"></a>\n';
table('links', inspectLinks, [
  [
    'links that hold',
    {
      'README.md':
        '[a](docs/a%20b.md#set-up--use) [b](<docs/a b.md#twice-1>) [c](/docs/a%20b.md?x#here) [d](docs/) [e](#)',
      'docs/a b.md': guide,
    },
    [],
  ],
  ['a heading with an emoji', skillLinking('[a](#-parts) [b](#\ufe0f-parts)\n# 🗂\ufe0f Parts'), []],
  [
    'code and comments',
    skillLinking('`[a](a.md)`\n\n```\n[b](b.md)\n```\n<!-- [c](c.md) <a href="c.md"> -->'),
    [],
  ],
  [
    'outside a skill',
    { 'README.md': '[a](gone.md) <img src="gone.png">' },
    ['link-target-missing?', 'link-target-missing?'],
  ],
  ['in a skill', skillLinking('[a][1]\n\n[1]: references/gone.md'), ['link-target-missing']],
  ['letter case', skillLinking('[a](Guide.md)', { 'skills/a/guide.md': guide }), ['link-target-case']],
  ['an anchor', skillLinking('[a](guide.md#gone)', { 'skills/a/guide.md': guide }), ['link-anchor-missing']],
  ['out of the skill', skillLinking('[a](../../guide.md)', { 'guide.md': guide }), ['link-leaves-skill?']],
  ['stand-ins', skillLinking('[a](url) [b]({path}.md)'), ['link-target-missing?']],
  [
    "a skill's templates",
    skillLinking('x', { 'skills/a/assets/b.md': '[a](b/c.md)' }),
    ['link-target-missing?'],
  ],
  ["from the skill's folder", skillLinking('x', { 'skills/a/b/c.md': '[a](b/c.md)' }), []],
]);

t.test('a link has its line, and outside links are untested', async (t) => {
  const subject = treeOf(t, skillLinking('[a](https://example.invalid/a?key=1)\r\n[b](gone.md)'));
  t.match(await inspectLinks(subject, {}), {
    findings: [{ line: 6 }],
    untested: ['1 outside link, to example.invalid.'],
  });
});

const npm = { 'package.json': { name: '@s/a', version: '1.2.0' } };
const plugin = (version, root = '') => ({ [`${root}.claude-plugin/plugin.json`]: { name: 'a', version } });
const catalog = (version, source) => ({
  '.claude-plugin/marketplace.json': {
    metadata: { version: '9.0.0' },
    plugins: [{ name: 'a', version, source }],
  },
});
const tooling = { 'package.json': { name: 'tools', version: '0.1.0', private: true } };
const bundledServer = (root) => ({
  [`${root}package.json`]: { name: 'its-server', version: '0.0.1' },
  [`${root}.mcp.json`]: { s: { command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/s.js'] } },
});
table('versions', inspectVersions, [
  [
    'all agree',
    { ...npm, ...plugin('1.2.0'), ...catalog('1.2.0', './') },
    [],
    { tags: ['v1.2.0', 'v1', 'latest'] },
  ],
  ['a plugin lags', { ...npm, ...plugin('1.1.0') }, ['version-mismatch']],
  ['a catalog lags', { ...plugin('1.2.0'), ...catalog('1.1.0', './') }, ['version-mismatch']],
  [
    'a nested plugin has its own',
    { ...npm, ...plugin('3.0.0', 'p/'), ...catalog('3.0.0', './p') },
    [],
    { tags: ['v1.2.0'] },
  ],
  [
    "a bundled server's package",
    { ...plugin('3.0.0', 'p/'), ...catalog('3.0.0', './p'), ...bundledServer('p/') },
    [],
  ],
  [
    'a plugin that ships in the package of its server',
    { ...plugin('3.0.0'), ...bundledServer('') },
    ['version-mismatch?'],
  ],
  [
    'whose entry lags',
    { ...plugin('3.0.0'), ...catalog('2.0.0', './'), ...bundledServer('') },
    ['version-mismatch?', 'version-mismatch'],
  ],
  ['its entry lags', { ...plugin('3.0.0', 'p/'), ...catalog('2.0.0', './p') }, ['version-mismatch']],
  [
    'server.json lags',
    { ...npm, 'server.json': { packages: [{ identifier: '@s/a', version: '1.1.0' }] } },
    ['version-mismatch'],
  ],
  [
    'unrelated manifests',
    { ...npm, ...plugin('0.1.0', 'test/'), 'test/package.json': { version: '0.1.0' } },
    [],
  ],
  ["a plugin's tooling", { ...tooling, ...plugin('1.2.0') }, ['version-mismatch?']],
  ['a wrong tag', npm, ['version-tag-mismatch'], { tags: ['v1.3.0-rc.1'] }],
  ['a wrong tag by name', npm, ['version-tag-mismatch'], { tags: ['@s/a@1.3.0', 'v1.2.0'] }],
  ["other packages' tags", npm, [], { tags: ['@t/a@2.0.0', 'b-v3.0.0', 'a-cli/v4.0.0'] }],
  ['promoted from a candidate', npm, [], { tags: ['v1.2.0-rc.1', 'v1.2.0'] }],
]);

t.test("in a monorepo, a tag with no name is not the package's", async (t) => {
  const projectDir = join(tempFolder(t, { '.git/HEAD': '' }), 'packages/a');
  await checkRows(t, inspectVersions, [['a package in a folder', npm, [], { projectDir, tags: ['v7.0.0'] }]]);
});

t.test('codes', async (t) => checkCoverage(t, CONTENT_WORDING, 'content.md', seen));
