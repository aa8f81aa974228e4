// Releases that a host installs, runs or drops with exit code 0.
import t from 'tap';
import { WORDING } from '../../../../src/ecosystems/agents/host/findings.js';
import { needsHosts } from '../../../support/agents.js';
import { checkCoverage, skillText } from '../../../support/trees.js';
import { world } from '../../../support/world.js';
import { BAD_SKILLS } from './bad-skills.js';
import { ALL_HOSTS, EXAMPLE, onHosts, run, verdictOf } from './runs.js';

const MANIFEST = '.claude-plugin/plugin.json';
const CATALOG = '.claude-plugin/marketplace.json';
const NAMED = { name: 'tiny', version: '1.0.0' };
const BODY = 'Say the word that proves that these instructions have arrived.';
const PLUGIN = { [MANIFEST]: NAMED, 'skills/greet/SKILL.md': skillText('greet', '', BODY) };
const catalog = (name, source) => ({ name, owner: { name: 'Example' }, plugins: [{ name: 'tiny', source }] });
const server = (path, cwd) => ({ command: 'node', args: [path], cwd });
const hook = (event, command) => ({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

/** A host takes seconds to start, so the faults that show side by side share one release. */
const SILENT_FAULTS = {
  ...BAD_SKILLS,
  [MANIFEST]: NAMED,
  'server.mjs': EXAMPLE['server.mjs'],
  'dies.mjs': 'process.exit(1);\n',
  '.mcp.json': {
    mcpServers: {
      'by-variable': server('${CLAUDE_PLUGIN_ROOT}/server.mjs'),
      'by-cwd': server('./server.mjs', '.'),
      unshipped: server('${CLAUDE_PLUGIN_ROOT}/missing.mjs'),
      inline: { command: 'node', args: ['-e', 'process.exit(1)'] },
    },
  },
  'gemini-extension.json': {
    ...NAMED,
    mcpServers: { alive: server('${extensionPath}/server.mjs'), dead: server('${extensionPath}/dies.mjs') },
  },
};

/** The skills, by folder, and the servers that each host drops. */
const DROPPED = {
  'claude-code': ['bare by-hand group lower-case open-quote undescribed', 'by-cwd unshipped inline'],
  codex: ['bare bom by-hand lower-case open-quote undescribed', 'by-variable unshipped inline'],
  gemini: ['bare by-hand group lower-case nameless undescribed', 'dead'],
  opencode: ['bare by-hand lower-case nameless open-quote', ''],
  skills: ['bare bom by-hand colon lower-case nameless open-quote undescribed', ''],
};

/** `[title, files, {host: [result, ...findings]}]`. A finding is its code, and the name that its message holds. */
const FAULTS = [
  [
    "a server that only Claude Code's variable finds, and a hook that loads a skill at every start",
    {
      ...PLUGIN,
      'server.mjs': EXAMPLE['server.mjs'],
      '.mcp.json': { mcpServers: { versions: server('${CLAUDE_PLUGIN_ROOT}/server.mjs') } },
      'hooks/hooks.json': hook('SessionStart', 'cat "$CLAUDE_PLUGIN_ROOT/skills/greet/SKILL.md"'),
    },
    { 'claude-code': ['pass', 'skill-preloaded greet'], codex: ['fail', 'server-not-offered versions'] },
  ],
  [
    'a skills path that did not ship',
    { [MANIFEST]: { ...NAMED, skills: './missing/' } },
    { 'claude-code': ['fail', 'host-refused missing'], codex: ['fail', 'plugin-empty nothing'] },
  ],
  [
    'a catalog whose source did not ship',
    { [CATALOG]: catalog('market', './missing') },
    { 'claude-code': ['fail', 'host-refused missing'], codex: ['fail', 'host-refused missing'] },
  ],
  [
    'a reserved catalog name',
    { ...PLUGIN, [CATALOG]: catalog('claude-plugins-official', './') },
    { 'claude-code': ['fail', 'host-refused reserved'] },
  ],
  [
    'two skills of one name',
    {
      [MANIFEST]: { ...NAMED, skills: ['./more/'] },
      'skills/greet/SKILL.md': skillText('greet', '', 'Say good morning.'),
      'more/greet/SKILL.md': skillText('greet', '', 'Say good evening.'),
    },
    { 'claude-code': ['fail', 'skill-shadowed greet'], skills: ['fail', 'not-installed greet'] },
  ],
  [
    'a hook that blocks every prompt',
    { ...PLUGIN, 'hooks/hooks.json': hook('UserPromptSubmit', 'echo no entry >&2; exit 2') },
    { 'claude-code': ['fail', 'host-stalled no entry'] },
  ],
  [
    'a skill that is too long for the host',
    { ...PLUGIN, 'skills/greet/SKILL.md': skillText('greet', '', `${BODY}\n`.repeat(1500)) },
    { opencode: ['pass', 'skill-truncated greet'] },
  ],
  ['nothing for an agent', { 'notes.txt': 'Hello.\n' }, { codex: ['fail', 'nothing-to-install no skill'] }],
];

const seen = [];
const findingsOf = (record) => record.observed_evidence.findings;
const foldersBlamedBy = (records) => {
  const errors = records
    .flatMap(findingsOf)
    .filter(({ severity, path }) => severity === 'error' && path.startsWith('skills/'));
  return [...new Set(errors.map(({ path }) => path.split('/')[1]))].sort((a, b) => a.localeCompare(b));
};
const serversBlamedBy = (record) =>
  findingsOf(record).flatMap(({ code, message }) =>
    code === 'server-not-offered' ? message.split(' ').at(-1) : [],
  );

t.setTimeout(900_000);

t.test('skills and servers on which the hosts disagree', needsHosts(...ALL_HOSTS), async (t) => {
  const user = world(t, SILENT_FAULTS);
  const { code, of, records } = await run(user, [
    ...onHosts(ALL_HOSTS),
    '--only=package/{skills,links}',
    '--only=host/lifecycle',
  ]);
  t.equal(code, 1);
  for (const [host, dropped] of Object.entries(DROPPED)) {
    const record = of('host/lifecycle', host);
    t.strictSame([foldersBlamedBy([record]).join(' '), serversBlamedBy(record).join(' ')], dropped, host);
  }
  const folders = Object.keys(BAD_SKILLS).map((path) => path.split('/')[1]);
  const blamed = foldersBlamedBy([of('package/skills'), of('package/links')]);
  t.strictSame(
    folders.filter((folder) => !blamed.includes(folder)),
    ['sound', 'crlf', 'renamed', 'extra-key'],
    'only those that no host or limit refuses pass the Package layer',
  );
  seen.push(...records.flatMap(findingsOf).map(({ code }) => code));
});

for (const [title, files, byHost] of FAULTS) {
  t.test(title, needsHosts(...Object.keys(byHost)), async (t) => {
    const { of } = await run(world(t, files), [...onHosts(Object.keys(byHost)), '--only=host/lifecycle']);
    for (const [host, [result, ...expected]] of Object.entries(byHost)) {
      const record = of('host/lifecycle', host);
      const findings = expected.map((text) => /(?<code>\S+) (?<message>.*)/.exec(text).groups);
      t.equal(record.result, result, `${host}: ${verdictOf(record)}`);
      t.match(findingsOf(record), findings);
      t.equal(findingsOf(record).length, findings.length, 'and no other finding');
      seen.push(...findingsOf(record).map(({ code }) => code));
    }
  });
}

const hooksOf = (byEvent) => ({
  hooks: Object.fromEntries(
    Object.entries(byEvent).map(([event, command]) => [
      event,
      [{ hooks: [{ type: 'command', command, timeout: command.startsWith('sleep') ? 1 : 30 }] }],
    ]),
  ),
});
const gistsOf = (record) => {
  seen.push(...findingsOf(record).map(({ code }) => code));
  return [record.result, ...findingsOf(record).map(({ code, path }) => `${code} ${path}`)];
};

t.test('each plugin of a catalog has its own outcome', needsHosts('claude-code'), async (t) => {
  const names = ['sound', 'needy', 'broken', 'claude-own'];
  const user = world(t, {
    // Reserved names, which their owner may use.
    [CATALOG]: {
      name: 'claude-plugins-official',
      description: 'Four.',
      owner: { name: 'Anthropic' },
      plugins: names.map((name) => ({ name, source: `./${name}` })),
    },
    ...Object.fromEntries(
      names.map((name) => [
        `${name}/${MANIFEST}`,
        { ...NAMED, name, description: 'A.', author: { name: 'A' } },
      ]),
    ),
    'sound/commands/git/save.md': '---\ndescription: Use when: asked\n---\nSave.\n',
    'sound/agents/a.md': skillText('reviewer'),
    'sound/hooks/hooks.json': hooksOf({
      PreToolUse: 'grep -q tool_input && exit 2',
      Stop: 'node -e "fetch(\'http://example.invalid\')"',
    }),
    'needy/.mcp.json': { a: { command: 'absent-runtime', args: ['${CLAUDE_PLUGIN_ROOT}/a.js'] } },
    'needy/a.js': '',
    'claude-own/agents/a.md': skillText('helper'),
    'broken/agents/a.md': '---\nname: a\ndescription: "unclosed\nmodel: [x\n---\nReview.\n',
    'broken/hooks/hooks.json': hooksOf({
      PreToolUse: 'node -e "require(\'./absent.js\')"',
      PostToolUse: 'echo blocked >&2; exit 1',
      PreToolUze: 'true',
      SubagentStop: 'sleep 60',
    }),
  });
  const { of } = await run(user, ['--host=claude-code', '--only=host/{validate,lifecycle,hooks}']);
  const results = ['', ...names.map((name) => `/${name}`)].map((name) =>
    verdictOf(of(`host/lifecycle${name}`)),
  );
  t.strictSame(results, ['pass', 'pass', 'not-shown', 'pass', 'pass']);
  t.ok(
    of('host/lifecycle/sound').observed_evidence.checks.some(
      ({ observed }) => observed === 'the host loaded 1 command and 1 agent',
    ),
  );
  t.strictSame(gistsOf(of('host/hooks/sound')), ['pass']);
  const inHooks = (code) => `${code} broken/hooks/hooks.json`;
  t.strictSame(gistsOf(of('host/hooks/broken')), [
    'fail',
    ...['hook-not-loaded', 'hook-crashed', 'hook-refusal-ignored', 'hook-slow'].map(inHooks),
  ]);
  t.strictSame(gistsOf(of('host/validate')), [
    'fail',
    'host-validator broken/agents/a.md',
    inHooks('host-validator'),
  ]);
  t.equal(
    of('host/validate').host_and_version.validators['claude plugin validate'],
    of('host/validate').host_and_version.version,
  );
});

t.test('a relative URL and a hook on Codex', needsHosts('codex'), async (t) => {
  const user = world(t, {
    ...PLUGIN,
    '.agents/plugins/marketplace.json': catalog('own', { source: 'url', url: './' }),
    'hooks/hooks.json': hooksOf({ SessionStart: 'node "$PLUGIN_ROOT/absent.js"', Notification: 'exit 1' }),
  });
  const { of } = await run(user, ['--host=codex', '--only=host/{lifecycle,hooks}']);
  t.equal(of('host/lifecycle').observed_evidence.checks[0].observed, 'found tiny@own');
  t.strictSame(gistsOf(of('host/hooks')), ['fail', 'hook-crashed hooks/hooks.json']);
});

t.test('a large Gemini extension with broken parts', needsHosts('gemini'), async (t) => {
  const user = world(t, {
    'gemini-extension.json': NAMED,
    // Its list of extensions holds each skill's body, and so is more than a pipe takes at once.
    ...Object.fromEntries(
      ['a', 'b', 'c'].map((name) => [
        `skills/${name}/SKILL.md`,
        skillText(name, '', `${BODY}\n`.repeat(450)),
      ]),
    ),
    'commands/good.toml': 'prompt = "Say hello."\n',
    'commands/bad.toml': 'prompt = oops\n',
    'agents/good.md': skillText('good'),
    'agents/bad.md': skillText('bad', 'color: red\n'),
  });
  const record = (await run(user, ['--only=host/lifecycle'])).of('host/lifecycle');
  t.strictSame(gistsOf(record), [
    'fail',
    'command-not-loaded commands/bad.toml',
    'agent-not-loaded agents/bad.md',
  ]);
  t.notMatch(record.untested_boundary.join('\n'), /does not show/);
});

t.test('the codes', needsHosts(...ALL_HOSTS), async (t) => checkCoverage(t, WORDING, 'agent-hosts.md', seen));
