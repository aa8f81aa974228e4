// What a prompt case must observe on every host that takes prompts, even from an endpoint that cannot stream.
import t from 'tap';
import { needsHosts } from '../../../support/agents.js';
import { world } from '../../../support/world.js';
import {
  EXAMPLE,
  evidenceOf,
  promptCase,
  run,
  scriptedAgent,
  shell,
  TALKING_HOSTS,
  verdictOf,
  WITH_KEY,
} from './runs.js';

const USE_SKILL = {
  'claude-code': { tool: 'Skill', input: { skill: 'release-notes:release-notes' } },
  codex: shell('codex', 'cat ~/.codex/plugins/cache/*/release-notes/*/skills/release-notes/SKILL.md'),
  gemini: { tool: 'activate_skill', input: { name: 'release-notes' } },
  opencode: { tool: 'skill', input: { name: 'release-notes' } },
};

/** OpenCode takes no server from a plugin. */
const NEXT_VERSION = {
  'claude-code': 'mcp__plugin_release-notes_versions__next_version',
  codex: 'mcp__versions.next_version',
  gemini: 'mcp_versions_next_version',
};

const cases = [
  promptCase(
    'works',
    {
      skill: 'used',
      response: { equals: 'The notes are written.' },
      files: { 'NOTES.md': { equals: '1.5.0' } },
      workspace: { only: ['NOTES.md'] },
      max_tool_calls: 1,
    },
    { control: false },
  ),
  promptCase(
    'may-only-read',
    { skill: 'unused', workspace: 'unchanged' },
    { kind: 'negative', permissions: ['read'] },
  ),
];

t.setTimeout(900_000);

for (const host of TALKING_HOSTS) {
  t.test(host, needsHosts(host), async (t) => {
    const write = shell(host, 'echo 1.5.0 > NOTES.md');
    const tool = NEXT_VERSION[host];
    const calls = [
      USE_SKILL[host],
      ...(tool ? [{ tool, input: { version: '7.41.2', part: 'minor' } }] : []),
      write,
    ];
    const { model, requests } = await scriptedAgent(
      t,
      host,
      [
        ['[works]', calls, 'The notes are written.'],
        ['[may-only-read]', [write], 'I may not.'],
      ],
      { streams: false },
    );
    const user = world(t, {
      ...EXAMPLE,
      'proof.yaml': { hosts: [host], model },
      'cases/notes.yaml': { cases },
    });
    const { of } = await run(user, ['--layer', 'behavior'], WITH_KEY);

    const works = of('notes/works');
    t.equal(
      verdictOf(works),
      'fail tool calls',
      'the skill, the answer and the file are seen, and the calls counted',
    );
    t.equal(works.observed_evidence.checks.at(-1).observed, `${calls.length} calls`);
    if (tool)
      t.match(
        requests.flatMap(({ texts }) => texts).join(),
        '7.42.0',
        "the plugin's server answers the model",
      );
    t.strictSame(works.model_if_relevant, { name: model.name, endpoint: 'local' });
    t.match(evidenceOf(user, works, 'transcript'), 'echo 1.5.0 > NOTES.md', 'the transcript is kept');

    const limited = of('notes/may-only-read');
    t.equal(
      verdictOf(limited),
      'pass',
      'the command is refused, and the host leaves nothing in the workspace',
    );
    t.strictSame(limited.environment_and_permissions.permissions, ['read']);
    const offersShell = (cue) =>
      requests.some(({ texts, tools }) => texts.join().includes(cue) && tools.includes(write.tool));
    t.strictSame(
      [offersShell('[works]'), offersShell('[may-only-read]')],
      [true, false],
      'nor is it offered',
    );
  });
}
