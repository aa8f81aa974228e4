import t from 'tap';
import { inspectPlugins } from '../../../src/ecosystems/agents/inspect/plugins.js';
import { inspectSkills } from '../../../src/ecosystems/agents/inspect/skills.js';
import { PLUGIN_WORDING } from '../../../src/ecosystems/agents/inspect/plugins/wording.js';
import { SKILL_WORDING } from '../../../src/ecosystems/agents/inspect/skills/wording.js';
import { exact } from '../../support/exact.js';
import { checkCoverage, checkRows, linkTo, skillText, treeOf } from '../../support/trees.js';

const valid = skillText('a');
const skill = (text) => ({ 'skills/a/SKILL.md': text });
const described = (description) => skill(valid.replace('Use when asked.', description));
const telling = (body) => skill(skillText('a', '', body));
const long = 'a'.repeat(65);
const grouped = (folder, skills) => ({
  [`${folder}/plugin.json`]: { name: 'a', skills },
  'skills/x/a/SKILL.md': valid,
});

const SKILLS = [
  ['valid', skill(skillText('a', 'license: MIT\nmetadata: { version: "1.0" }\n')), []],
  ['CRLF', skill(valid.replaceAll('\n', '\r\n')), []],
  ['a folded description', described('>\n  Use when: asked\n  ---'), []],
  ['letters outside ASCII', { 'skills/cafe\u0301/SKILL.md': skillText('café') }, []],
  ['a skill at the root has no folder to match', { 'SKILL.md': valid }, []],
  ['skill.md', { 'skills/a/skill.md': valid }, ['skill-file-name']],
  ['a BOM', skill(`\ufeff${valid}`), ['skill-bom']],
  ['UTF-16', skill(Buffer.from(`\ufeff${valid}`, 'utf16le')), ['skill-encoding']],
  ['an unquoted colon', described('Use when: asked'), ['skill-yaml-colon']],
  ['an unclosed quote', described('"Use it'), ['skill-yaml-invalid']],
  ['a doubled key', skill(skillText('a', 'name: a\n')), ['skill-yaml-invalid']],
  ['an alias to nothing', described('*bold*'), ['skill-yaml-invalid']],
  ['no frontmatter', skill('# A\n'), ['skill-frontmatter-missing']],
  ['a blank first line', skill(`\n${valid}`), ['skill-frontmatter-missing']],
  ['no closing line', skill('---\nname: a\n'), ['skill-frontmatter-missing']],
  ['a space after the opening', skill(valid.replace('---', '--- ')), ['skill-fence-padded']],
  ['no name', skill(valid.replace('name: a\n', '')), ['skill-name-missing']],
  ['a number for a name', { 'skills/1/SKILL.md': skillText('1') }, ['skill-name-missing']],
  ['no description', described(''), ['skill-description-missing']],
  ['a name unlike its folder', skill(skillText('b')), ['skill-name-mismatch?']],
  ['upper case', { 'skills/A/SKILL.md': skillText('A') }, ['skill-name-invalid']],
  ['a doubled hyphen', { 'skills/a--b/SKILL.md': skillText('a--b') }, ['skill-name-invalid']],
  ['a long name', { [`skills/${long}/SKILL.md`]: skillText(long) }, ['skill-field-too-long']],
  ['1,024 characters', described('😀'.repeat(1024)), []],
  ['1,025 characters', described('a'.repeat(1025)), ['skill-field-too-long']],
  ['a huge frontmatter', described('a'.repeat(70_000)), ['skill-too-large', 'skill-field-too-long']],
  ['an unknown key', skill(skillText('a', 'colour: red\n')), ['skill-key-unknown?']],
  [
    'files to use that did not ship',
    telling('To write it, run `python3 scripts/a.py`. If stuck, read references/b.md.'),
    ['skill-file-missing?', 'skill-file-missing?'],
  ],
  ['a command in a block', telling('```sh\n"${CLAUDE_SKILL_DIR}/a.sh" x\n```'), ['skill-file-missing?']],
  ['a file that shipped', { ...telling('Run scripts/a.py.'), 'skills/a/scripts/a.py': '' }, []],
  [
    "files that are not the skill's",
    telling(
      'Read src/a.js and save it as assets/b.js. Run your scripts/c.sh.\n```json\n"run scripts/d.sh"\n```',
    ),
    [],
  ],
  ["a host's own keys", skill(skillText('a', 'argument-hint: x\nmodel: y\n')), ['skill-key-unportable?']],
  ['a list of tools', skill(skillText('a', 'allowed-tools: [Read]\n')), ['skill-field-type?']],
  ['no instructions', skill(skillText('a', '', '')), ['skill-body-empty?']],
  ['long instructions', skill(skillText('a', '', 'x\n'.repeat(501))), ['skill-body-long?']],
  [
    'one name twice',
    { ...skill(valid), 'skills/x/a/SKILL.md': skillText('a', '', 'Other.') },
    ['skill-name-duplicate'],
  ],
  ["in a group, in Claude Code's plugin", grouped('.claude-plugin'), ['skill-too-deep']],
  ['in a group that the manifest names', grouped('.claude-plugin', './skills/x/'), []],
  ["in a group, in Codex's plugin", grouped('.codex-plugin'), []],
  [
    'with no folder',
    { ...skill(valid), 'skills/b.md': skillText('b'), 'skills/README.md': '# Skills\n' },
    ['skill-without-folder?'],
  ],
  ['a linked folder', { 'all/x/a/SKILL.md': valid, 'skills/a': linkTo('../all/x/a') }, ['skill-linked?']],
  ['a link out of the release', { ...skill(valid), 'skills/b': linkTo('../../b') }, ['skill-link-broken']],
  [
    'in an ordinary package',
    { ...described(''), 'package.json': { main: 'a.js' } },
    ['skill-description-missing?'],
  ],
  ['in a package of skills', { ...described(''), 'package.json': {} }, ['skill-description-missing']],
];

const head = { name: 'a', version: '1.0.0' };
const claude = (more) => ({ '.claude-plugin/plugin.json': { ...head, ...more } });
const codex = (more) => ({ '.codex-plugin/plugin.json': { ...head, ...more } });
const gemini = (more) => ({ 'gemini-extension.json': { ...head, ...more } });
const market = (more, entry) => ({
  '.claude-plugin/marketplace.json': {
    name: 'm',
    owner: { name: 'test' },
    plugins: [{ name: 'a', source: './', ...entry }],
    ...more,
  },
});
const server = (s) => ({ '.mcp.json': { mcpServers: { s } }, 'server.js': 'x' });
const rooted = server({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/server.js'] });
const relative = server({ command: 'node', args: ['./server.js'], cwd: '.' });
const hook = (command, script) => ({
  ...claude(),
  'hooks/hooks.json': { hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } },
  'hooks/a b.sh': script,
});
const script = '"${CLAUDE_PLUGIN_ROOT}/hooks/a b.sh"';
const twice = { name: 'a', source: './' };

const PLUGINS = [
  [
    'healthy',
    { ...claude({ skills: './skills/' }), ...codex(), ...gemini(), ...market(), ...skill(valid) },
    [],
  ],
  ['broken JSON', { '.claude-plugin/plugin.json': '{ "name": "a", }' }, ['plugin-json-invalid']],
  ['a BOM', { '.codex-plugin/plugin.json': `\ufeff${JSON.stringify(head)}` }, ['plugin-json-invalid']],
  [
    "each holds the other's content",
    { ...claude({ plugins: [] }), '.claude-plugin/marketplace.json': head },
    ['plugin-manifest-swapped', 'plugin-manifest-swapped'],
  ],
  ['no name', claude({ name: undefined }), ['plugin-field-missing']],
  ['a space in the name', claude({ name: 'a b' }), ['plugin-name-invalid']],
  ['a dot in the name', { ...codex({ name: 'a.b' }), ...gemini({ name: 'a.b' }) }, ['plugin-name-invalid']],
  ['no version', claude({ version: undefined }), ['plugin-version-unusable?']],
  ['no version for Gemini', gemini({ version: undefined }), ['plugin-field-missing']],
  ['a text for an author', claude({ author: 'test' }), ['plugin-field-type?']],
  ['a folder of agents', { ...claude({ agents: './agents' }), 'agents/a.md': 'x' }, ['plugin-field-type']],
  [
    'a file for a skill',
    { ...claude({ skills: ['./skills/a/SKILL.md'] }), ...skill(valid) },
    ['plugin-field-type'],
  ],
  [
    'a BOM that is read past',
    { '.claude-plugin/plugin.json': `\ufeff${JSON.stringify(head)}` },
    ['plugin-json-invalid?'],
  ],
  ['an unknown key', claude({ skils: './x' }), ['plugin-key-unknown?']],
  ['a path without ./', { ...claude({ skills: 'skills' }), ...skill(valid) }, ['plugin-path-invalid']],
  ['the same for Codex', { ...codex({ skills: 'skills' }), ...skill(valid) }, ['plugin-path-invalid?']],
  ['a path that climbs', claude({ agents: ['./../a.md'] }), ['plugin-path-invalid']],
  ['a missing path', codex({ skills: './gone' }), ['plugin-path-missing']],
  ['a missing context file', gemini({ contextFileName: 'A.md' }), ['plugin-path-missing']],
  [
    'skills beside the manifest',
    { ...claude(), '.claude-plugin/skills/a/SKILL.md': valid },
    ['plugin-folder-misplaced'],
  ],
  [
    'a skill linked from outside the plugin',
    { ...market({}, { source: './p' }), 'p/skills/a': linkTo('../../a'), 'a/SKILL.md': valid },
    ['plugin-link-outside'],
  ],
  ['a link within it', { ...claude(), 'skills/a': linkTo('../a'), 'a/SKILL.md': valid }, []],
  ['another name in the catalog', { ...claude(), ...market({}, { name: 'b' }) }, ['plugin-name-mismatch?']],
  [
    'the same for Codex',
    { ...claude(), ...codex(), ...market({}, { name: 'b' }) },
    ['plugin-name-mismatch?', 'plugin-name-mismatch'],
  ],

  ['no owner', market({ owner: undefined }), ['plugin-field-missing']],
  ['a reserved name', market({ name: 'claude-plugins-official' }), ['catalog-name-reserved']],
  [
    'a reserved name of its owner',
    market({ name: 'claude-plugins-official', owner: { name: 'Anthropic' } }),
    [],
  ],
  [
    "a copy of the owner's catalog",
    market({ name: 'claude-plugins-official', owner: { name: 'Anthropic' } }),
    ['catalog-name-reserved'],
    { release: { name: 'a', source: 'git+https://example.com/a.git' } },
  ],
  [
    'a relative URL that leads nowhere',
    market({}, { source: { source: 'url', url: './gone' } }),
    ['catalog-source-missing'],
  ],
  [
    'commands and agents that Claude Code reads',
    {
      ...claude({}),
      'commands/a.md': 'Hi.',
      'commands/b.md': '---\nargument-hint: [a] [b]\n---\n',
      'commands/c.toml': '"',
      'agents/a.md': valid.replace('when', 'when: it is'),
    },
    [],
  ],
  [
    'broken frontmatter',
    {
      ...claude({}),
      'commands/a/b.md': '---\ndescription: "a\nmodel: b\n---\n',
      'agents/a.md': '---\nname: a\n',
    },
    ['command-invalid', 'agent-invalid'],
  ],
  [
    'a command for Gemini',
    { ...gemini({}), 'commands/a.toml': '\ufeffprompt = "Hi."\r\n', 'agents/a.md': valid },
    [],
  ],
  [
    'what Gemini drops',
    { ...gemini({}), 'commands/a.toml': 'prompt = a', 'commands/b.toml': '', 'agents/a.md': 'Hi.' },
    ['command-invalid', 'command-invalid', 'agent-invalid'],
  ],
  ['one entry twice', market({ plugins: [twice, twice] }), ['catalog-entry-duplicate']],
  ['a missing source', market({}, { source: './gone' }), ['catalog-source-missing']],
  ['a source that climbs', market({}, { source: '../a' }), ['catalog-source-invalid']],
  [
    "Codex's form of source",
    market({}, { source: { source: 'local', path: './' } }),
    ['catalog-source-invalid'],
  ],
  [
    'a short sha',
    market({}, { source: { source: 'github', repo: 'a/b', sha: 'abc1234' } }),
    ['catalog-source-invalid'],
  ],
  ['a source elsewhere', market({}, { source: { source: 'npm', package: 'a' } }), []],
  ["an entry's missing skill", market({}, { skills: ['./gone'] }), ['plugin-path-missing']],

  ["Claude Code's form of server", { ...claude(), ...rooted }, []],
  ['also shipped for Codex', { ...claude(), ...codex(), ...rooted }, ['mcp-path-unportable']],
  ["Codex's form of server", { ...codex(), ...relative }, []],
  ['also shipped for Claude Code', { ...claude(), ...codex(), ...relative }, ['mcp-path-unportable']],
  ['a missing server script', { ...claude(), ...rooted, 'server.js': undefined }, ['plugin-script-missing']],
  [
    "a script on the author's machine",
    { ...claude(), ...server({ command: 'node', args: ['/Users/me/tiny/server.js'] }) },
    ['mcp-path-unportable'],
  ],
  [
    "one in the system's folders",
    { ...claude(), ...server({ command: 'node', args: ['/opt/tool/mcp.js'] }) },
    [],
  ],
  ['a server with no command', { ...claude(), ...server({ args: [] }) }, ['mcp-server-invalid']],
  ['a remote server', { ...claude(), ...server({ type: 'http', url: 'https://example.invalid' }) }, []],
  [
    'one with no type',
    { ...claude(), ...server({ url: 'https://example.invalid' }) },
    ['mcp-server-invalid'],
  ],
  [
    'a server that cannot be run',
    { ...claude(), ...server({ command: '${CLAUDE_PLUGIN_ROOT}/server.js' }) },
    ['plugin-script-not-executable'],
  ],

  ['a hook', hook(`${script} > \${CLAUDE_PLUGIN_ROOT}/log`, '#!/bin/sh\n'), []],
  ['no execute bit', hook(`cd . && ${script}`, 'true\n'), ['plugin-script-not-executable']],
  ['an interpreter needs none', hook(`sh ${script}`, 'true\n'), []],
  ['a missing hook script', hook(`sh ${script}`), ['plugin-script-missing']],
  ['a hook saved with CRLF', hook(script, '#!/bin/sh\r\n'), ['plugin-script-crlf']],
  ['hooks with no wrapper', { ...claude(), 'hooks/hooks.json': { Stop: [] } }, ['hook-invalid']],
  ['a hook with no command', hook(undefined), ['hook-invalid']],
];

t.test('skills', async (t) =>
  checkCoverage(t, SKILL_WORDING, 'skills.md', await checkRows(t, inspectSkills, SKILLS)),
);

t.test('plugins', async (t) =>
  checkCoverage(t, PLUGIN_WORDING, 'skills.md', await checkRows(t, inspectPlugins, PLUGINS)),
);

t.test('a finding has its place, and names the hosts that drop the skill', async (t) => {
  const { findings } = await inspectSkills(treeOf(t, skill(`\ufeff${valid.replace('when', 'when:')}`)), {});
  t.match(
    findings,
    exact([
      { path: 'skills/a/SKILL.md', line: 1, message: /Codex/ },
      { path: 'skills/a/SKILL.md', line: 3, message: /skills installer/ },
    ]),
  );
});

t.test('the boundary names what was passed over', async (t) => {
  const others = { '.claude/skills/b/SKILL.md': valid, 'packs/c/gemini-extension.json': head };
  const { untested } = await inspectSkills(treeOf(t, { ...skill(valid), ...others }), {});
  t.match(untested, [`: ${Object.keys(others).join(', ')}.`]);
});
