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
    ['sound', 'crlf'],
    'only the sound ones pass the Package layer',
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

t.test('the codes', needsHosts(...ALL_HOSTS), async (t) => checkCoverage(t, WORDING, 'agent-hosts.md', seen));
