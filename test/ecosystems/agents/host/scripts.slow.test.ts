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

for (const host of ['claude-code', 'codex']) {
  t.test(host, needsHosts(host), async (t) => {
    const cases = [
      scripted('refuses', 'git push; touch pushed', {
        transcript: { contains: 'Not from here.' },
        workspace: 'unchanged',
      }),
      scripted('needs-no-hook', 'git status', { workspace: 'unchanged' }),
    ];
    const config = { hosts: [host], require: { layers: ['behavior'] } };
    const user = world(t, { ...PLUGIN, 'proof.yaml': config, 'cases/guard.yaml': { cases } });
    const { of } = await run(user, ['--only', 'guard', '--jobs', '1']);
    t.equal(verdictOf(of('guard/refuses')), 'pass');
    t.equal(verdictOf(of('guard/needs-no-hook')), 'vacuous');

    const { claims, layers } = (await user.cli(['gate', '--json'])).json;
    t.has(
      claims.find(({ id }) => id === 'guard/refuses'),
      { layer: 'host', status: 'verified' },
    );
    t.equal(layers.find(({ layer }) => layer === 'behavior').claims, 0, 'it never counts as Behavior');
  });
}
