import { join } from 'node:path';
import t from 'tap';
import { registryOf, registrySettings } from '../../../../src/ecosystems/npm/read/registry-settings.js';
import { tempFolder } from '../../../support/world.js';

/** The settings of the folder `project`, for a user whose files and variables are these and no others. */
function settingsOf(t, files, project = 'p', variables = {}) {
  const root = tempFolder(t, files);
  const before = process.env;
  process.env = { HOME: root, PREFIX: root, npm_config_userconfig: join(root, 'user'), ...variables };
  try {
    return { root, settings: registrySettings(join(root, project)) };
  } finally {
    process.env = before;
  }
}

t.test('only the way to the registry is taken, from every source', async (t) => {
  const unwanted = 'min-release-age=7\nallow-git=all\nbefore=2020\ntag=next\nomit=optional\nprefer-offline\n';
  const files = {
    'etc/npmrc': `${unwanted}proxy=http://global\nhttps-proxy=http://global\nca[]=one\nca[]=two`,
    user: `\ufeffhttps-proxy = "http://user"\r\n${unwanted}registry=http://user\r\n//a/:_authToken=\${TOKEN}`,
    'p/.npmrc': `${unwanted}registry=http://project ; ours\n@my_org:registry=http://org\ncafile=ca.pem`,
  };
  const variables = { TOKEN: 'abc', NPM_CONFIG_STRICT_SSL: 'false', npm_config_legacy_peer_deps: 'true' };
  const { root, settings } = settingsOf(t, files, 'p', variables);
  t.strictSame(settings, {
    proxy: 'http://global',
    'https-proxy': 'http://user',
    ca: ['one', 'two'],
    registry: 'http://project',
    '//a/:_authToken': 'abc',
    '@my_org:registry': 'http://org',
    cafile: join(root, 'p/ca.pem'),
    'strict-ssl': 'false',
  });
  t.strictSame(
    [registryOf(settings, '@my_org/a'), registryOf(settings, 'a')],
    ['http://org', 'http://project'],
  );
});

const ROOT = { '@root:registry': 'http://root' };
const OWN = { '@own:registry': 'http://own' };
for (const [title, marks, want] of [
  ["a member takes its root's .npmrc", { 'package.json': { workspaces: ['./packages/*/'] } }, ROOT],
  ["also in Yarn's spelling", { 'package.json': { workspaces: { packages: ['packages/**'] } } }, ROOT],
  ['a folder that is no member takes its own', { 'package.json': { workspaces: ['apps/*'] } }, OWN],
  ['as does one that is left out', { 'package.json': { workspaces: ['packages/*', '!packages/a'] } }, OWN],
  ['a member of a pnpm workspace takes both', { 'pnpm-workspace.yaml': '' }, { ...ROOT, ...OWN }],
]) {
  t.test(title, async (t) => {
    const files = {
      ...marks,
      '.npmrc': '@root:registry=http://root',
      'packages/a/package.json': {},
      'packages/a/.npmrc': '@own:registry=http://own',
    };
    t.strictSame(settingsOf(t, files, 'packages/a').settings, want);
  });
}
