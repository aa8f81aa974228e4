import { existsSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import t from 'tap';
import { stringify } from 'yaml';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { needs } from '../support/needs.js';
import { tempFolder, world } from '../support/world.js';
import { OUR_ACTION, readOurYaml, workflowRun } from './local-runner.js';

const WORKFLOW = 'examples/github/release.yml';
const { jobs } = readOurYaml(WORKFLOW);
const action = readOurYaml('action.yml');
const source = (path) => readFileSync(join(PRODUCT_ROOT, path), 'utf8');

const MANIFEST = { name: 'greet', version: '1.0.0', license: 'MIT', main: 'index.js', files: ['index.js'] };
const PROJECT = {
  'package.json': MANIFEST,
  'package-lock.json': { lockfileVersion: 3, packages: { '': { name: 'greet', version: '1.0.0' } } },
  'index.js': "exports.greet = () => 'Hello';\n",
  'README.md': '# greet\n',
  LICENSE: 'MIT\n',
};

async function maintainer(t, files = {}) {
  const user = world(t, { ...PROJECT, ...files });
  const { id } = (await user.cli(['key', 'show', '--json'])).json;
  user.write({ 'proof.yaml': `trust: ['${id}']\n` });
  return { user, key: readFileSync(join(user.home, 'keys/default.pem'), 'utf8') };
}

const cell = (shard, index) => ({
  matrix: { host: 'npm', node: 22, shard },
  strategy: { 'job-index': index },
});
const event = (name, attempt = '1') => ({
  event_name: name,
  ref_type: name === 'push' ? 'tag' : 'branch',
  run_attempt: attempt,
});

t.test('actionlint accepts the workflow and the action', needs('actionlint'), async (t) => {
  // actionlint reads only an action's inputs, so its steps are linted as a workflow of their own.
  const inputs = Object.fromEntries(Object.keys(action.inputs).map((name) => [name, { type: 'string' }]));
  const steps = { 'runs-on': 'ubuntu-latest', steps: action.runs.steps };
  const user = world(t, {
    'action.yml': source('action.yml'),
    '.github/workflows/release.yml': source(WORKFLOW).replaceAll(`uses: ${OUR_ACTION}`, 'uses: ./'),
    '.github/workflows/steps.yml': stringify({ on: { workflow_call: { inputs } }, jobs: { steps } }),
  });
  user.git('init');
  t.match(await user.exec('actionlint', []), { code: 0, stdout: /^$/ });
});

t.test('no expression becomes part of a script', async (t) => {
  const steps = [action.runs, ...Object.values(jobs)].flatMap((job) => job.steps);
  t.strictSame(
    steps.filter(({ run }) => run?.includes('${{')),
    [],
  );
});

t.test('setup-node never looks for a package manager that is not there yet', async (t) => {
  const setups = Object.values(jobs).flatMap(({ steps }) =>
    steps.filter(({ uses }) => uses?.includes('setup-node')),
  );
  t.strictSame(
    setups.map((step) => step.with['package-manager-cache']),
    [false, false, false, false],
  );
});

t.test('a job with no sudo, no apt-get and no bubblewrap goes on, with a warning', async (t) => {
  const script = join(PRODUCT_ROOT, 'action/sandbox.sh');
  const { code, stdout } = await world(t).exec('/bin/bash', [script], { env: { PATH: tempFolder(t) } });
  t.equal(code, 0);
  t.match(stdout, /^::warning::bubblewrap does not work/);
});

t.test('a tag is packed once, proved in shards, and published as those bytes', async (t) => {
  const { user, key } = await maintainer(t);
  const runJob = workflowRun(user, { github: event('push'), secrets: { PROOFLEDGER_KEY: key } });
  const packed = await runJob(jobs.pack);
  t.ok(packed.ok, 'pack', { log: packed.log });
  await runJob(jobs.run, cell('1/2', 0));
  const early = await runJob(jobs.gate);
  t.match(early, { ok: false, summary: /^# .* Not proved/ }, 'a lost shard closes the gate');

  await runJob(jobs.run, { ...cell('2/2', 1), github: event('push', '2') });
  const gated = await runJob(jobs.gate);
  t.match(gated, { ok: true, summary: /^# .* Proved for package and host/ }, 'both attempts are merged');

  const outside = tempFolder(t, {
    npm: '#!/bin/sh\n[ "$1" = publish ] && cp "$2" published.tgz && echo "$@" > npm-args\n',
    gh: '#!/bin/sh\ncp "$4" attached.tgz && cp "$6" notes.md && echo "$7" > gh-flag\n',
  });
  const published = await runJob(jobs.publish, { env: { PATH: outside + delimiter + user.env.PATH } });
  t.ok(published.ok, 'publish', { log: published.log });
  const bytes = (job, name) => readFileSync(join(job.workspace, name));
  t.ok(bytes(published, 'published.tgz').equals(bytes(packed, 'release.tgz')));
  t.match(bytes(published, 'notes.md').toString(), /^# .* Proved/);
  const flagsOf = (job) => ['npm-args', 'gh-flag'].map((name) => bytes(job, name).toString().trim());
  t.strictSame(flagsOf(published), ['publish ./release.tgz', '']);
  const candidate = await runJob(jobs.publish, {
    env: { PATH: outside + delimiter + user.env.PATH, GITHUB_REF_NAME: 'v1.0.0-rc.1' },
  });
  t.strictSame(flagsOf(candidate), ['publish ./release.tgz --tag next', '--prerelease']);
  t.notOk((await runJob(jobs.pack, { github: event('push', '2') })).ok, 'a full re-run is refused');
});

t.test('a fork gets an advisory gate and no export', async (t) => {
  const { user } = await maintainer(t);
  const runJob = workflowRun(user, { github: event('pull_request'), secrets: { PROOFLEDGER_KEY: '' } });
  await runJob(jobs.pack);
  for (const [index, shard] of jobs.run.strategy.matrix.shard.entries())
    await runJob(jobs.run, cell(shard, index));
  const gated = await runJob(jobs.gate);
  t.match(gated, { ok: true, summary: /^# .* Advisory only/ });
  t.notOk(existsSync(join(gated.workspace, 'proof.tgz')));
});

t.test('in one job, a broken release fails the step and is annotated', async (t) => {
  const { user, key } = await maintainer(t, { 'index.js': "require('./gone.js');\n" });
  const steps = [{ uses: 'actions/checkout@v5' }, { uses: OUR_ACTION, with: { key } }];
  const job = await workflowRun(user, {})({ steps });
  t.match(job, { ok: false, summary: /^# .* Failed/ });
  const obeyed = job.log.replaceAll(/^::stop-commands::(.+)\n[^]*?^::\1::\n/gm, '');
  t.match(obeyed, /^::error title=package\/imports[^:]*,file=index\.js,line=1::/m);
  t.ok(existsSync(join(job.workspace, 'proof.tgz')), 'the failure is exported');
});

t.test("the guide's steps for any other CI work", async (t) => {
  const { user } = await maintainer(t);
  const [, section] = source('docs/guides/ci.md').split('## Any other CI');
  const script = [...section.matchAll(/```sh\n([^]*?)```/g)].map(([, block]) => block).join('');
  const command = 'proofledger() { node "$CLI" "$@"; }';
  const env = { CLI: join(PRODUCT_ROOT, 'dist/src/cli/main.js'), SHARD: '1/1', JOB: 'first' };
  t.match(await user.exec('sh', ['-ec', `${command}\n${script}`], { env }), { code: 0, stderr: String });
  t.match(user.read('junit.xml'), 'failures="0"');
});
