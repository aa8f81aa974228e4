// Releases that are unusual and sound. A failure here is a false alarm.
import t from 'tap';
import { needsHosts } from '../../../support/agents.js';
import { skillText } from '../../../support/trees.js';
import { world } from '../../../support/world.js';
import { ALL_HOSTS, EXAMPLE, onHosts, run, verdictOf } from './runs.js';

const MANIFEST = '.claude-plugin/plugin.json';
const BOTH = ['host/lifecycle', 'host/absent'];
const named = (name, more) => ({ name, version: '1.0.0', ...more });
const skill = (parent, name, more, body) => ({ [`${parent}/${name}/SKILL.md`]: skillText(name, more, body) });
const many = Array.from({ length: 30 }, (_, index) =>
  skill('skills', `step-${index}`, '', `Take step ${index}.`),
);

/** `[title, files, hosts, what the boundary must say, cases]`. `host/absent` runs where something could answer in the release's place. */
const RELEASES = [
  [
    'one skill at the root',
    { 'SKILL.md': skillText('greet', '', 'Say <b>"héllo"</b> & \'go\' to $ARGUMENTS.\n\n\tThen stop.') },
    ALL_HOSTS,
  ],
  [
    'many skills, with templates and with limits on who calls them',
    Object.assign(
      { [MANIFEST]: named('tiny'), '.gitignore': '*.log\n' },
      ...many,
      skill(
        'skills',
        'filled-in',
        '',
        'Greet $0 from ${CLAUDE_SKILL_DIR}, on !`date`, and be brief about it.',
      ),
      skill('skills', 'by-hand', 'disable-model-invocation: true\n', 'Only when the user asks.'),
      skill('skills', 'by-model', 'user-invocable: false\n', 'Only when the model asks.'),
      skill('skills', 'forked', 'context: fork\n', 'Work in a conversation of your own.'),
    ),
    ['claude-code', 'codex'],
    'a catalog that proofledger wrote',
  ],
  [
    "bare skills named like the hosts' own",
    { ...skill('skills', 'skill-creator', '', 'Ours.'), ...skill('skills', 'simplify', '', 'Also ours.') },
    ['claude-code', 'codex'],
    'no installer for bare skills',
    BOTH,
  ],
  [
    'a catalog of a skill plugin, a command plugin and one that lives elsewhere',
    {
      '.claude-plugin/marketplace.json': {
        name: 'market',
        owner: { name: 'Example' },
        plugins: [
          { name: 'one', source: './plugins/one' },
          { name: 'two', source: './plugins/two' },
          { name: 'far', source: { source: 'url', url: 'https://example.invalid/far.git' } },
        ],
      },
      [`plugins/one/${MANIFEST}`]: named('one'),
      ...skill('plugins/one/skills', 'greet'),
      [`plugins/two/${MANIFEST}`]: named('two'),
      'plugins/two/commands/wave.md': 'Wave.\n',
    },
    ['claude-code', 'codex'],
    'live elsewhere were not installed: far',
    ['host/lifecycle', 'host/lifecycle/one', 'host/lifecycle/two'],
  ],
  [
    'an npm package whose server is started by npx',
    {
      'package.json': named('tiny-versions', { bin: 'server.mjs' }),
      'server.mjs': `#!/usr/bin/env node\n${EXAMPLE['server.mjs']}`,
      [MANIFEST]: named('tiny'),
      '.mcp.json': { mcpServers: { versions: { command: 'npx', args: ['-y', 'tiny-versions@latest'] } } },
    },
    ['claude-code', 'codex'],
    '`npx` started this release',
  ],
  ['a name outside ASCII', skill('skills', '挨拶'), ['skills']],
];

t.setTimeout(900_000);

for (const [title, files, hosts, boundary, ids = ['host/lifecycle']] of RELEASES) {
  t.test(title, needsHosts(...hosts), async (t) => {
    const { of } = await run(world(t, files), [...onHosts(hosts), ...ids.map((id) => `--only=${id}`)]);
    for (const host of hosts) {
      for (const id of ids) t.equal(verdictOf(of(id, host)), 'pass', `${id} on ${host}`);
      const lifecycle = of('host/lifecycle', host);
      t.strictSame(lifecycle.observed_evidence.findings, []);
      if (boundary) t.match(lifecycle.untested_boundary.join('\n'), boundary);
    }
  });
}

t.test('a server that waits for a value from its user', needsHosts('claude-code'), async (t) => {
  const notes = {
    command: 'node',
    args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'],
    env: { TOKEN: '${NOTES_TOKEN}' },
  };
  const files = {
    [MANIFEST]: named('tiny'),
    '.mcp.json': { mcpServers: { notes } },
    'server.mjs': 'process.exit(1);',
  };
  const { of } = await run(world(t, files), ['--host=claude-code', '--only=host/lifecycle']);
  t.equal(verdictOf(of('host/lifecycle')), 'not-shown', 'is neither a pass nor a failure');
  t.match(of('host/lifecycle').observed_evidence.detail, 'NOTES_TOKEN');
});
