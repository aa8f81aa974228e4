// What could answer in the place of the release, and must not.
import { join } from 'node:path';
import t from 'tap';
import { AGENTS } from '../../../../src/ecosystems/agents/host/known.js';
import { runStep } from '../../../../src/ecosystems/agents/host/lifecycle.js';
import { openSession } from '../../../../src/ecosystems/agents/host/open-session.js';
import { SET_UP_CASE } from '../../../../src/run/workspace/host.js';
import { needsHosts, runContext, specOf } from '../../../support/agents.js';
import { skillText } from '../../../support/trees.js';
import { CLI, tempFolder, world, writeFiles } from '../../../support/world.js';
import {
  ALL_HOSTS,
  EXAMPLE,
  onHosts,
  promptCase,
  run,
  scriptedAgent,
  TALKING_HOSTS,
  verdictOf,
  WITH_KEY,
} from './runs.js';

const GOOD = skillText('greet', '', 'Say the word that proves that these instructions have arrived.');
const FOLDERS = ['.claude', '.agents', '.codex', '.gemini', '.config/opencode'];

/** The user has a working copy wherever a host looks, and released one that every host drops. */
function userWithCopies(t) {
  const user = world(t, { 'skills/greet/skill.md': GOOD });
  const planted = Object.fromEntries([
    ...FOLDERS.map((folder) => [`${folder}/skills/greet/SKILL.md`, GOOD]),
    ...['CLAUDE.md', 'AGENTS.md', 'GEMINI.md'].map((name) => [name, GOOD]),
    ['tmp/.keep', ''],
  ]);
  writeFiles(user.root, planted);
  const env = {
    HOME: user.root,
    TMPDIR: join(user.root, 'tmp'),
    CLAUDE_CONFIG_DIR: join(user.root, '.claude'),
    CODEX_HOME: join(user.root, '.codex'),
    GEMINI_CLI_HOME: user.root,
    XDG_CONFIG_HOME: join(user.root, '.config'),
  };
  return { user, env };
}

t.setTimeout(900_000);

for (const host of ALL_HOSTS) {
  t.test(`${host}: the probe for absence finds a release that is there`, needsHosts(host), async (t) => {
    const context = await runContext(t, tempFolder(t, EXAMPLE));
    const session = await openSession(context, AGENTS[host], specOf(host), SET_UP_CASE, 'subject');
    const presentAfter = async (action, present) =>
      (await runStep(session, { type: 'host', action, present })).present;
    t.equal(await presentAfter('install', true), true);
    for (const channel of session.channels) channel.remove = async () => {};
    t.equal(await presentAfter('remove', false), true, 'after a removal that only says so');
    t.equal(await presentAfter('invoke', false), true);
    await session.trialFolder.close();
  });
}

t.test('personal copies, under bubblewrap', needsHosts('claude-code', 'codex'), async (t) => {
  const { user, env } = userWithCopies(t);
  const hosts = ['claude-code', 'codex'];
  const { of } = await run(user, [...onHosts(hosts), '--layer=host', '--isolation=bubblewrap'], { env });
  for (const host of hosts) {
    t.equal(verdictOf(of('host/lifecycle', host)), 'fail skill-not-offered', host);
    t.equal(verdictOf(of('host/absent', host)), 'pass');
  }
});

t.test(
  'personal copies, and those in parent folders, under process isolation',
  needsHosts(...TALKING_HOSTS),
  async (t) => {
    const { user, env } = userWithCopies(t);
    // That level leaves the network open, so the test takes it away.
    const offline = ['--dev-bind', '/', '/', '--unshare-net', '--die-with-parent', process.execPath, CLI];
    const args = ['run', '--json', '--isolation=process', '--only=host/lifecycle', ...onHosts(TALKING_HOSTS)];
    const { json } = await user.exec('bwrap', [...offline, ...args], { env });
    t.strictSame(
      Object.fromEntries(json.records.map((record) => [record.host_and_version.name, verdictOf(record)])),
      {
        'claude-code': 'fail skill-not-offered',
        codex: 'fail skill-not-offered',
        gemini: 'fail host-refused',
        opencode: 'fail not-listed',
      },
    );
  },
);

t.test(
  "a prompt case gets neither personal skills nor a parent folder's instructions",
  needsHosts('claude-code'),
  async (t) => {
    const { user, env } = userWithCopies(t);
    const calls = [{ tool: 'Skill', input: { skill: 'greet' } }];
    const { model, requests } = await scriptedAgent(t, 'claude-code', [['[greets]', calls]]);
    const cases = [promptCase('greets', { skill: 'used' })];
    user.write({ 'proof.yaml': { hosts: ['claude-code'], model }, 'cases/p.yaml': { cases } });
    const { of } = await run(user, ['--layer=behavior'], { env: { ...env, ...WITH_KEY.env } });
    t.equal(verdictOf(of('p/greets')), 'fail skill');
    t.notMatch(requests.flatMap(({ texts }) => texts).join(), 'Say the word');
  },
);
