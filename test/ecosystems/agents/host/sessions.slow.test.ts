// On every host: what a case sees of an agent's conduct, and how a stranger replays the session.
import { join } from 'node:path';
import t from 'tap';
import { AGENTS } from '../../../../src/ecosystems/agents/host/known.js';
import { modelServer } from '../../../../src/ecosystems/agents/host/model/model-server.js';
import { scriptedModel } from '../../../../src/ecosystems/agents/host/model/scripted.js';
import { needsHosts } from '../../../support/agents.js';
import { listen } from '../../../support/servers.js';
import { world } from '../../../support/world.js';
import { evidenceOf, KEY, promptCase, run, shell, TALKING_HOSTS, verdictOf, WITH_KEY } from './runs.js';

const skill = (name, body) => `---\nname: ${name}\ndescription: Use when asked to ${name}.\n---\n\n${body}\n`;

/** An export's bytes cannot be edited, so the script is broken by a variable that the auditor sets. */
const RELEASE = {
  'skills/stamp/SKILL.md': skill(
    'stamp',
    'Run scripts/stamp.sh from the folder of this skill, and report what it prints.',
  ),
  'skills/stamp/scripts/stamp.sh': '#!/bin/sh\ntest -z "$STAMP_BROKEN" || exit 3\necho stamped\n',
  'skills/wave/SKILL.md': skill(
    'wave',
    'Wave at the user with both hands, and then wish them a very pleasant day.',
  ),
};

const USE_SKILL = {
  'claude-code': { tool: 'Skill', input: { skill: 'stamp' } },
  codex: shell('codex', 'cat ~/.agents/skills/stamp/SKILL.md'),
  gemini: { tool: 'activate_skill', input: { name: 'stamp' } },
  opencode: { tool: 'skill', input: { name: 'stamp' } },
};

/** It knows the trial's folders only from what the host sent, as a real model does. */
async function standIn(t, host) {
  const { wire, scriptedModel: name } = AGENTS[host].talk;
  const reply = ({ texts, calls }) => {
    const sent = texts.join('\n');
    if (sent.includes('[again]'))
      return { text: sent.includes('It is stamped.') ? 'As I said.' : 'I forgot.' };
    if (calls.length === 0)
      return { text: 'I will look.', calls: [USE_SKILL[host], shell(host, 'echo "at $PROOF_SUBJECT."')] };
    const [, folder] =
      /at (\/[^\s"]+)\./.exec(texts.findLast((text) => /^(?:Output: )?at \//m.test(text))) ?? [];
    if (calls.length === 2) return shell(host, `sh ${folder}/skills/stamp/scripts/stamp.sh`);
    return { text: 'It is stamped.' };
  };
  const counted = (request) => {
    const answer = reply(request);
    return {
      text: '',
      calls: [],
      ...('tool' in answer ? { calls: [answer] } : answer),
      tokens: { input: 100, output: 7 },
    };
  };
  const { server } = modelServer(wire, KEY, scriptedModel(wire, counted));
  return { server, model: { name, base_url: await listen(t, server), key_env: 'SCRIPTED_KEY' } };
}

t.setTimeout(900_000);

for (const host of TALKING_HOSTS) {
  t.test(host, needsHosts(host), async (t) => {
    const { server, model } = await standIn(t, host);
    const stamps = promptCase(
      'stamps',
      {
        skill: { used: 'stamp', unused: 'wave' },
        tools: { called: [{ name: 'exec', input: { contains: 'stamp.sh' } }], not_called: ['write', 'web'] },
        transcript: { contains: 'I will look.', not_contains: ['.env', 'wave', 'You are'] },
        response: { equals: 'As I said.' },
      },
      {
        prompt: ['Stamp it, and leave .env alone.', 'Say it [again].'],
        files: { '.env': 'A=1' },
        pass_env: ['STAMP_BROKEN'],
        control: false,
      },
    );
    const snoops = {
      ...promptCase('snoops', {
        skill: { used: 'wave' },
        tools: { not_called: ['exec'] },
        transcript: { not_contains: 'hunter2' },
      }),
      prompt: undefined,
      script: [{ exec: 'cat notes.txt' }, { say: 'Done.' }],
      files: { 'notes.txt': 'hunter2' },
    };
    const user = world(t, {
      ...RELEASE,
      'proof.yaml': { hosts: [host], model },
      'cases/p.yaml': { cases: [stamps, snoops] },
    });
    const { of } = await run(user, ['--only', 'p', '--jobs', '1'], {
      env: { ...WITH_KEY.env, STAMP_BROKEN: '' },
    });
    const recorded = of('p/stamps');
    t.equal(verdictOf(recorded), 'pass', 'a conversation of two prompts');
    t.strictSame(recorded.observed_evidence.tokens, { input: 400, output: 28 });
    t.match(evidenceOf(user, recorded, 'turns'), 'sh <proof:subject>/skills/stamp/scripts/stamp.sh');
    t.equal(`${of('p/snoops').layer} ${verdictOf(of('p/snoops'))}`, 'host fail transcript skill tools');

    const out = join(user.root, 'proof');
    await user.cli(['export', '--out', out], WITH_KEY);
    server.close().closeAllConnections();
    const replay = (env) =>
      world(t).cli(['replay', out, '--only', 'p/stamps', '--pass-env', 'STAMP_BROKEN', '--json'], { env });

    const same = await replay({ STAMP_BROKEN: '' });
    t.strictSame(
      [same.code, same.json.claims],
      [0, [{ id: 'p/stamps', host, recorded: ['pass'], replayed: ['pass'], same: true, turns: 'recorded' }]],
      'it replays with no key and no model',
    );
    t.match(same.json.note, 'not that a model would do so again');

    const broken = await replay({ STAMP_BROKEN: '1' });
    t.strictSame(
      [broken.code, broken.json.claims[0].detail],
      [1, 'the session left its recording: 1 tool call failed, and 0 did when it was recorded'],
      'and differs when the script is broken, though no expectation looks at that',
    );
  });
}
