import { cpSync, readFileSync, symlinkSync, mkdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT, VERSION } from '../../../src/core/product.js';
import { checkCall } from '../../../src/goals/mcp/arguments.js';
import { connectAgent, fileCriterion, passing, seen } from '../../support/agent-client.js';
import { needsHosts, runScriptedAgent } from '../../support/agents.js';
import { CLI, tempFolder, world } from '../../support/world.js';
import { ECOSYSTEMS } from '../../../src/ecosystems/table.js';

const shipped = (path) => readFileSync(join(PRODUCT_ROOT, path), 'utf8');
const archive = join(tempFolder(t), 'proofledger.tgz');
let packing;

/** With scripts off, since a build would replace the files that other tests are running. */
function packed() {
  packing ??= import('../../../src/subject/load.js').then(async ({ loadSubject }) => {
    const scratch = tempFolder(t);
    const subject = await loadSubject(PRODUCT_ROOT, {
      ecosystems: ECOSYSTEMS,
      cwd: scratch,
      scratch,
      scripts: false,
      ownFiles: [],
    });
    cpSync(subject.archive, archive);
    return archive;
  });
  return packing;
}

t.test("the manifests have the package's version, and the skills' examples are valid calls", async (t) => {
  for (const path of ['.claude-plugin/plugin.json', '.codex-plugin/plugin.json']) {
    t.equal(JSON.parse(shipped(path)).version, VERSION, path);
  }
  for (const [skill, tool] of [
    ['work-to-criteria', 'quick_start_goal'],
    ['review-work', 'review_task'],
  ]) {
    const [, example] = /```json\n([^`]+)```/.exec(shipped(`skills/${skill}/SKILL.md`));
    t.doesNotThrow(() => checkCall(tool, JSON.parse(example)), skill);
  }
});

t.test('a copy of the plugin with no build uses the command on PATH', async (t) => {
  const user = world(t);
  const [copy, bin] = ['copy', 'bin'].map((name) => join(user.root, name));
  for (const path of ['plugin', 'package.json'])
    cpSync(join(PRODUCT_ROOT, path), join(copy, path), { recursive: true });
  const program = join(copy, 'plugin/launch.js');
  mkdirSync(bin);
  t.match(await user.exec(process.execPath, [program, 'goal', 'hook'], { env: { PATH: bin } }), {
    code: 1,
    stderr: /not on PATH/,
  });

  symlinkSync(CLI, join(bin, 'proofledger'));
  const { call } = await connectAgent(t, user, 'worker', {
    program,
    env: { PATH: bin + delimiter + user.env.PATH },
  });
  t.hasStrict(await call('start_goal', { title: 'Ship' }), { goal: { title: 'Ship' } });
});

t.test(
  'proofledger proves its own plugin on Claude Code and Codex',
  needsHosts('claude-code', 'codex'),
  async (t) => {
    const flags = ['--host', 'claude-code', '--host', 'codex', '--json'];
    const { code, json } = await world(t).cli(['run', await packed(), '--layer', 'host', ...flags]);
    t.strictSame(
      json.records
        .map((record) => `${record.host_and_version.name} ${record.case_id_or_command.id} ${record.result}`)
        .sort(),
      [
        ...['absent', 'hooks', 'lifecycle', 'validate'].map((id) => `claude-code host/${id} pass`),
        ...['absent', 'hooks', 'lifecycle'].map((id) => `codex host/${id} pass`),
      ],
    );
    t.equal(code, 0);
  },
);

t.test(
  'the stop hook sends Claude Code back to an unfinished criterion',
  needsHosts('claude-code'),
  async (t) => {
    const user = world(t, { 'a.txt': 'not yet\n' });
    user.git('init', '-q');
    mkdirSync(user.home);
    const call = (server, tool, input) => ({ tool: `mcp__plugin_proofledger_${server}__${tool}`, input });
    const { exit, requests } = await runScriptedAgent(t, {
      plugin: await packed(),
      project: user.dir,
      env: { PROOFLEDGER_HOME: user.home },
      writable: [user.home],
      prompt: 'Make a.txt say ok.',
      replies: [
        call('worker', 'quick_start_goal', { criteria: [fileCriterion('a')] }),
        { text: 'Done.' },
        { tool: 'Bash', input: { command: 'echo ok > a.txt' } },
        call('worker', 'validate_criterion', passing('a')),
        { text: 'Done, and validated.' },
        call('reviewer', 'confirm_criterion', seen('a')),
        { text: 'Done, and confirmed.' },
      ],
    });
    const heard = requests.map(({ texts }) => texts.join('\n'));
    t.notMatch(heard[1], /not complete/);
    t.match(heard[2], /reminder 1 of 5\)\. Criterion a: not validated yet\.\n- a: a\.txt says ok/);
    t.match(heard[5], /reminder 2 of 5\)\. Criterion a: self-claimed/);
    t.strictSame([exit, requests.length], [0, 7], 'it may stop once the criterion is confirmed');
    t.equal((await user.cli(['goal', 'check'])).code, 0);
  },
);

t.test(
  "on Codex, the servers work in the user's project and not in the plugin's folder",
  needsHosts('codex'),
  async (t) => {
    const user = world(t, { 'a.txt': 'ok\n' });
    user.git('init', '-q');
    mkdirSync(user.home);
    const call = (server, tool, input) => ({ tool: `mcp__proofledger_${server}.${tool}`, input });
    const { exit } = await runScriptedAgent(t, {
      host: 'codex',
      plugin: await packed(),
      project: user.dir,
      env: { PROOFLEDGER_HOME: user.home },
      writable: [user.home],
      prompt: 'Check that a.txt says ok.',
      replies: [
        call('worker', 'quick_start_goal', { criteria: [fileCriterion('a')] }),
        call('worker', 'validate_criterion', passing('a')),
        call('reviewer', 'confirm_criterion', seen('a')),
        { text: 'Done.' },
      ],
    });
    t.equal(exit, 0);
    t.match(await user.cli(['goal', 'check']), { code: 0, stdout: /confirmed +a / });
  },
);
