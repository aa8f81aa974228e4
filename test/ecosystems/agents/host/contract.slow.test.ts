// What every agent host must show of a sound release.
import t from 'tap';
import { AGENT_VERSIONS, needsHosts } from '../../../support/agents.js';
import { exact } from '../../../support/exact.js';
import { world } from '../../../support/world.js';
import { ALL_HOSTS, EXAMPLE, evidenceOf, run, TALKING_HOSTS, verdictOf } from './runs.js';

const STEPS = {
  'claude-code': ['discover', 'install', 'list', 'invoke', 'remove'],
  codex: ['discover', 'install', 'list', 'invoke', 'remove'],
  gemini: ['discover', 'install', 'list', 'invoke', 'remove'],
  opencode: ['install', 'list', 'invoke', 'remove'],
  skills: ['discover', 'install', 'list', 'remove'],
};

t.setTimeout(900_000);

t.test('the example plugin', needsHosts(...ALL_HOSTS), async (t) => {
  const user = world(t, EXAMPLE);
  const { code, of } = await run(user, ['--isolation', 'bubblewrap']);
  t.equal(code, 0);

  for (const host of [...ALL_HOSTS, 'mcp']) {
    for (const id of ['host/lifecycle', 'host/absent']) {
      const record = of(id, host);
      t.equal(verdictOf(record), 'pass', `${id} on ${host}`);
      t.has(record.environment_and_permissions, { isolation: 'bubblewrap', network: false });
      t.match(
        record.host_and_version.version,
        exact(AGENT_VERSIONS[host] ?? /^\d+\.\d+\.\d+/),
        'the version is observed',
      );
    }
  }

  for (const host of ALL_HOSTS) {
    const { observed_evidence: observed, untested_boundary: untested } = of('host/lifecycle', host);
    const steps = observed.checks.map(({ what }) => what);
    t.strictSame(steps, STEPS[host], `${host} shows each step that it has`);
    for (const lacking of STEPS.codex.filter((step) => !steps.includes(step))) {
      t.match(
        untested.join('\n'),
        `The host ${host} has no ${lacking} step`,
        'and the boundary names the others',
      );
    }
  }

  for (const host of TALKING_HOSTS) {
    const record = of('host/lifecycle', host);
    const { skills, servers } = JSON.parse(evidenceOf(user, record, 'requests'));
    t.match(skills, [{ offered: true, sent: 'Read the list of changes' }], `${host} sent the skill's body`);
    if (host !== 'opencode') t.match(servers, { versions: [/next_version$/] }, "and the server's tool");
    t.equal(record.model_if_relevant.endpoint, 'scripted');
  }

  const gate = await user.cli(['gate', '--json']);
  t.equal(gate.code, 0, 'the gate opens');
  const unverified = gate.json.claims.filter(({ status }) => status !== 'verified');
  t.strictSame(
    unverified.map(({ id, status }) => `${id} ${status}`).sort(),
    ['notes/stays-out-of-other-work unverified', 'notes/writes-notes unverified'],
    'and lists the prompt cases, which have no model, as unverified',
  );
});
