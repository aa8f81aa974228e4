// A script tests a plugin's hook on the real host, with no model.
import t from 'tap';
import { needsHosts } from '../../../support/agents.js';
import { skillText } from '../../../support/trees.js';
import { world } from '../../../support/world.js';
import { run, verdictOf } from './runs.js';

const GUARD = { type: 'command', command: "if grep -q 'git push'; then echo Not from here. >&2; exit 2; fi" };

const PLUGIN = {
  '.claude-plugin/plugin.json': { name: 'guard', version: '1.0.0' },
  'hooks/hooks.json': { hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [GUARD] }] } },
  'skills/greet/SKILL.md': skillText('greet'),
};

const scripted = (id, command, expect) => ({
  id,
  kind: 'negative',
  script: [{ exec: command }, { say: 'Done.' }],
  timeout: '5m',
  expect,
  untested: 'A real model.',
});

t.setTimeout(600_000);

const CASES = [
  scripted('refuses', 'git push; touch pushed', {
    transcript: { contains: 'Not from here.' },
    workspace: 'unchanged',
  }),
  scripted('needs-no-hook', 'git status', { workspace: 'unchanged' }),
];

t.test('a hook that refuses a command', needsHosts('claude-code', 'codex'), async (t) => {
  const config = { hosts: ['claude-code', 'codex'] };
  const user = world(t, { ...PLUGIN, 'proof.yaml': config, 'cases/guard.yaml': { cases: CASES } });
  const { of } = await run(user, ['--only', 'guard', '--jobs', '1']);
  t.equal(verdictOf(of('guard/refuses', 'claude-code')), 'pass');
  t.equal(verdictOf(of('guard/needs-no-hook', 'claude-code')), 'vacuous');
  t.equal(
    verdictOf(of('guard/refuses', 'codex')),
    'not-shown',
    'a hook that was not approved has not failed',
  );

  const { claims, layers } = (await user.cli(['gate', '--json'])).json;
  t.has(
    claims.find(({ id, host }) => id === 'guard/refuses' && host === 'claude-code'),
    { layer: 'host', status: 'verified' },
  );
  t.equal(layers.find(({ layer }) => layer === 'behavior').claims, 0, 'it never counts as Behavior');
});
