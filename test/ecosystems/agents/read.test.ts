import fc from 'fast-check';
import t from 'tap';
import { inspectPlugins } from '../../../src/ecosystems/agents/inspect/plugins.js';
import { inspectVersions } from '../../../src/ecosystems/files/inspect/versions.js';
import { cutFrontmatter } from '../../../src/ecosystems/agents/read/frontmatter.js';
import { readMcpServers } from '../../../src/ecosystems/mcp/read/servers.js';
import { parseSkillFile } from '../../../src/ecosystems/agents/read/skill-file.js';
import { readSkills } from '../../../src/ecosystems/agents/read/skills.js';
import { linkTo, skillText, treeOf } from '../../support/trees.js';

const skillsIn = (...folders) =>
  Object.fromEntries(folders.map((folder) => [`${folder}/SKILL.md`, skillText('a')]));
const plugin = { '.claude-plugin/plugin.json': { name: 'a' } };

t.test("which skills are the release's", async (t) => {
  for (const [title, files, want] of [
    ['the usual places', skillsIn('skills/a', 'skills/group/b', 'c'), ['skills/a', 'skills/group/b', 'c']],
    ['the root', skillsIn('.', 'references/b'), ['']],
    [
      'no fixtures',
      skillsIn('skills/a', 'skills/a/b', 'template', 'test/c', 'examples/d', 'node_modules/e'),
      ['skills/a'],
    ],
    ["a project's own", { ...skillsIn('.claude/skills/a', 'lib/b/c'), Makefile: '' }, []],
    ['nothing but skills', skillsIn('.claude/skills/a'), ['.claude/skills/a']],
    ['in groups', skillsIn('writing/a', 'tests/b'), ['writing/a']],
    [
      'a plugin',
      {
        '.claude-plugin/plugin.json': { skills: ['./more', './b'] },
        ...skillsIn('skills/a', 'more/c', 'b', 'd'),
      },
      ['skills/a', 'more/c', 'b'],
    ],
    [
      'a catalog',
      {
        '.claude-plugin/marketplace.json': { plugins: [{ source: './p' }] },
        ...skillsIn('p/skills/a', 'q/skills/b'),
      },
      ['p/skills/a'],
    ],
    [
      'links',
      {
        ...plugin,
        ...skillsIn('a'),
        'skills/a': linkTo('../a'),
        'skills/b': linkTo('b'),
        'skills/c': linkTo('/'),
      },
      ['skills/a'],
    ],
  ])
    t.strictSame(
      readSkills(treeOf(t, files)).map(({ folder }) => folder),
      want,
      title,
    );
});

t.test('where a server comes from', async (t) => {
  const files = { 'package.json': { name: '@s/a', bin: { serve: 'cli.js' } }, 'cli.js': '' };
  const read = (s, more) =>
    readMcpServers(treeOf(t, { ...files, ...more, '.mcp.json': { mcpServers: { s } } }));
  for (const [[command, ...args], origin, argv = [command, ...args]] of [
    [['npx', '-y', '@s/a@latest', '--stdio'], 'release', ['serve', '--stdio']],
    [['npx', '--package=@s/a', '-y', 'serve', 'x'], 'release', ['serve', 'x']],
    [['serve'], 'release'],
    [['node', '${CLAUDE_PLUGIN_ROOT}/gone.js'], 'release'],
    [['npx', '@s/ab', '${CLAUDE_PLUGIN_ROOT}/cli.js'], 'third-party'],
    [['other-server'], 'third-party'],
  ])
    t.hasStrict(read({ command, args }, plugin), [{ origin, argv }], [command, ...args].join(' '));
  t.hasStrict(read({ url: 'https://example.invalid' }, plugin), [{ origin: 'remote' }]);
  t.strictSame(read({ command: 'node', args: ['scripts/dev.js'] }), [], "a developer's own server");
});

const PIECES = [
  '---',
  '--- ',
  '\n',
  '\n',
  '\r',
  'name',
  ': ',
  '"',
  '*a',
  '&a ',
  '[',
  '{',
  '- ',
  '\t',
  '\ufeff',
  '\0',
  'é',
];
const anyText = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

t.test('frontmatter is cut without loss, and any bytes can be read', async (t) => {
  const lines = fc.array(
    fc.string().filter((line) => !line.startsWith('---')),
    { minLength: 1 },
  );
  const roundTrips = fc.property(lines, anyText, (yaml, body) => {
    const cut = cutFrontmatter(['---', ...yaml, '---', body].join('\n'));
    return (
      cut.yaml === yaml.join('\n') && cut.body === body && cut.bodyLine === yaml.length + 3 && !cut.fault
    );
  });
  const explained = fc.property(anyText, fc.boolean(), (text, isFenced) => {
    const { fields, faults } = parseSkillFile(Buffer.from(isFenced ? `---\n${text}\n---\n` : text));
    return fields !== undefined || faults.length > 0;
  });
  for (const property of [roundTrips, explained])
    t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 500 }));
});

t.test('a manifest may hold anything in any field', async (t) => {
  const keys =
    'name version plugins source path skills hooks mcpServers command args type owner metadata'.split(' ');
  const leaf = fc.constantFrom(
    null,
    1,
    true,
    '',
    './',
    '../a',
    'local',
    'command',
    '${CLAUDE_PLUGIN_ROOT}/a.js',
  );
  const { object } = fc.letrec((tie) => ({
    value: fc.oneof({ maxDepth: 4 }, leaf, fc.array(tie('value'), { maxLength: 2 }), tie('object')),
    object: fc.dictionary(fc.constantFrom(...keys), tie('value'), { minKeys: 3, maxKeys: 6 }),
  }));
  const paths = [
    '.claude-plugin/plugin.json',
    '.claude-plugin/marketplace.json',
    '.mcp.json',
    'hooks/hooks.json',
  ];
  for (const value of fc.sample(object, { seed: 1, numRuns: 100 })) {
    const subject = treeOf(t, Object.fromEntries(paths.map((path) => [path, value])));
    readSkills(subject);
    await inspectVersions(subject, {});
    const { findings } = await inspectPlugins(subject, {});
    if (findings.length === 0) t.fail(`no finding for ${JSON.stringify(value)}`);
  }
  t.pass('each was read, and found wanting');
});
