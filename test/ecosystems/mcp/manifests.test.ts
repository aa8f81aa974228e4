import { strToU8, zipSync } from 'fflate';
import t from 'tap';
import { foreignSchemaFault } from '../../../src/checks/json-schema.js';
import { inspectMcp } from '../../../src/ecosystems/mcp/inspect/manifests.js';
import { MANIFEST_WORDING } from '../../../src/ecosystems/mcp/inspect/wording.js';
import { detectedServer } from '../../../src/ecosystems/mcp/read/detect.js';
import { caseFaults } from '../../../src/plan/config/case-faults.js';
import { checkCoverage, checkRows, treeOf } from '../../support/trees.js';
import { tempFolder } from '../../support/world.js';

const manifest = (more = {}) => ({
  'package.json': { name: 'a', version: '1.0.0', bin: { a: 'a.js' }, ...more },
});
const named = manifest({ mcpName: 'com.example/a' });
const entry = { registryType: 'npm', identifier: 'a', version: '1.0.0', transport: { type: 'stdio' } };
const serverJson = (own = {}, more = {}) => ({
  'server.json': {
    name: 'com.example/a',
    description: 'A.',
    version: '1.0.0',
    packages: [{ ...entry, ...own }],
    ...more,
  },
});

t.test('a server is detected', async (t) => {
  const rows = [
    ['by nothing', manifest({ keywords: ['memcpy', 'mcpe'] }), undefined],
    ['not without a command', manifest({ name: 'a-mcp', bin: undefined }), undefined],
    ['by mcpName', named, ['a']],
    ['by its name', manifest({ name: '@modelcontextprotocol/a' }), ['a']],
    ['by a keyword', manifest({ keywords: ['Model Context Protocol'] }), ['a']],
    ['by an SDK', manifest({ dependencies: { '@modelcontextprotocol/sdk': '1' } }), ['a']],
    ['by a command', manifest({ bin: { a: 'a.js', 'a-mcp': 'b.js' } }), ['a-mcp']],
    ['not by another server.json', { ...manifest(), 'server.json': { port: 80 } }, undefined],
    [
      'with the arguments of server.json',
      {
        ...manifest(),
        ...serverJson({
          packageArguments: [
            { type: 'positional', value: 'serve' },
            { type: 'named', name: '--log' },
          ],
        }),
      },
      ['a', 'serve'],
    ],
  ] as const;
  for (const [title, files, argv] of rows) t.strictSame(detectedServer(treeOf(t, files))?.argv, argv, title);

  const overHttp = serverJson({
    transport: { type: 'streamable-http', url: 'http://localhost:{PORT}/mcp' },
    packageArguments: [{ type: 'positional', valueHint: 'folder', isRequired: true }],
    environmentVariables: [
      { name: 'PORT', default: '81', isRequired: true },
      { name: 'KEY', isRequired: true },
      { name: 'LOG' },
    ],
  });
  t.hasStrict(detectedServer(treeOf(t, { ...named, ...overHttp })), {
    url: 'http://localhost:81/mcp',
    env: { PORT: '81', KEY: '${KEY}', LOG: undefined },
    missingArguments: ['FOLDER'],
  });
});

const server = {
  type: 'node',
  entry_point: 'a.js',
  mcp_config: { command: 'node', args: ['${__dirname}/a.js'] },
};
const bundle = (more = {}) => ({
  manifest_version: '0.3',
  name: 'a',
  version: '1.0.0',
  description: 'A.',
  author: { name: 'A' },
  server,
  ...more,
});
const zipped = (files) =>
  Buffer.from(
    zipSync(
      Object.fromEntries(Object.entries(files).map(([name, data]) => [name, strToU8(JSON.stringify(data))])),
    ),
  );

t.test('server.json and bundles', async (t) => {
  const [invalid, mismatch] = [['server-json-invalid'], ['server-json-mismatch']];
  const seen = await checkRows(t, inspectMcp, [
    ['sound', { ...named, ...serverJson() }, []],
    ['not JSON', { ...named, 'server.json': '{' }, invalid],
    ['a long description', { ...named, ...serverJson({}, { description: 'x'.repeat(101) }) }, invalid],
    ['no transport', { ...named, ...serverJson({ transport: undefined }) }, invalid],
    ['HTTP with no url', { ...named, ...serverJson({ transport: { type: 'sse' } }) }, invalid],
    [
      'an argument with no value',
      { ...named, ...serverJson({ packageArguments: [{ type: 'positional' }] }) },
      invalid,
    ],
    ['a range', { ...named, ...serverJson({ version: '^1.0.0' }) }, invalid],
    [
      'an old schema',
      {
        ...named,
        ...serverJson({ transport: undefined }, { $schema: 'https://example.com/2025-07-09/s.json' }),
      },
      ['server-json-outdated?'],
    ],
    ['another package', { ...named, ...serverJson({ identifier: 'b' }) }, mismatch],
    ['no mcpName', { ...manifest(), ...serverJson() }, mismatch],
    ['no command', { ...manifest({ mcpName: 'com.example/a', bin: undefined }), ...serverJson() }, mismatch],
    [
      'stale, beside the package',
      named,
      mismatch,
      { projectDir: tempFolder(t, serverJson({ version: '0.9.0' })) },
    ],
    ['a sound bundle', { 'manifest.json': bundle(), 'a.js': '' }, []],
    ['a browser extension', { 'manifest.json': { manifest_version: 3 } }, []],
    [
      'files that did not ship',
      { 'manifest.json': bundle({ icon: 'i.png' }) },
      ['mcpb-file-missing?', 'mcpb-file-missing'],
    ],
    ['no author', { 'manifest.json': bundle({ author: undefined }), 'a.js': '' }, ['mcpb-invalid']],
    [
      'an undeclared setting',
      {
        'manifest.json': bundle({
          server: { ...server, mcp_config: { command: 'node', env: { K: '${user_config.k}' } } },
        }),
        'a.js': '',
      },
      ['mcpb-invalid'],
    ],
    ['a sound zip', { 'a.mcpb': zipped({ 'manifest.json': bundle(), 'a.js': '' }) }, []],
    [
      'a zip with no entry point',
      { 'a.mcpb': zipped({ 'manifest.json': bundle() }), 'a.js': '' },
      ['mcpb-file-missing'],
    ],
    ['no zip', { 'a.mcpb': 'text' }, ['mcpb-invalid']],
  ]);
  checkCoverage(t, MANIFEST_WORDING, 'mcp.md', seen);
});

t.test("a tool's schema", async (t) => {
  const compiles = (a, more = {}) =>
    foreignSchemaFault({ type: 'object', properties: { a }, ...more }) === undefined;
  const sound = [
    { 'x-own': 1, format: 'own' },
    { items: [{}] },
    { pattern: String.raw`a\-b` },
    { nullable: true },
    { id: 'a' },
  ];
  t.strictSame(
    sound.filter((a) => !compiles(a)),
    [],
  );
  const broken = [{ type: 'strng' }, { $ref: '#/none' }, { pattern: '(' }, { required: true }];
  t.strictSame(
    broken.filter((a) => compiles(a)),
    [],
  );
  t.notOk(
    compiles({ items: [{}] }, { $schema: 'https://json-schema.org/draft/2020-12/schema' }),
    'a named dialect holds',
  );
});

t.test('a call that could not be checked as written is refused', async (t) => {
  const error = { code: 1 };
  const rows = [
    [{ call: {} }, 'call'],
    [{ call: { tool: 'a', prompt: 'b' } }, 'call.prompt'],
    [{ call: { tool: 'a', expect: {} } }, 'call.expect'],
    [{ call: { resource: 'a' }, expect: { is_error: true } }, 'expect.is_error'],
    [{ call: { tool: 'a' }, expect: { error, response: { equals: '' } } }, 'expect.response'],
    [{ call: [{ tool: 'a' }], expect: { error } }, 'expect.error'],
    [{ call: [{ tool: 'a', expect: { exit: 1 } }] }, 'call.0.expect.exit'],
    [{ call: [{ tool: 'a', expect: { structured: { matches: '(' } } }] }, 'call.0.expect.structured.matches'],
    [
      {
        call: [
          { tool: 'a', server: 'a' },
          { tool: 'a', server: 'b' },
        ],
      },
      'call',
    ],
  ];
  for (const [source, place] of rows) {
    t.strictSame(
      caseFaults(source as never, []).map(({ path }) => path.join('.')),
      [place],
    );
  }
});
