// Enough of GitHub Actions to run the example workflow's own steps on this machine.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { parse } from 'yaml';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { start } from '../support/world.js';

export const OUR_ACTION = 'OWNER/proofledger@COMMIT';
export const readOurYaml = (path) => parse(readFileSync(join(PRODUCT_ROOT, path), 'utf8'));

/** The expressions in these two files are JavaScript, but for the dashes in their names. */
function evaluate(expression, context) {
  const source = expression.replaceAll(/\$\{\{|\}\}/g, '').replaceAll(/\.(\w+-[\w-]+)/g, "['$1']");
  return runInNewContext(source, { ...context, always: () => true, cancelled: () => false });
}

function expand(values = {}, context) {
  const fill = (value) => String(value).replaceAll(/\$\{\{.*?\}\}/g, (each) => evaluate(each, context) ?? '');
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, fill(value)]));
}

/** Like GitHub's artifacts, a copy has no hidden files and no empty folders. */
function copyArtifact(from, to) {
  const kept = (path) =>
    !basename(path).startsWith('.') && (statSync(path).isFile() || readdirSync(path).length > 0);
  cpSync(from, to, { recursive: true, filter: kept });
}

const ACTIONS = {
  'actions/checkout': (_, job) => cpSync(job.repository, job.workspace, { recursive: true }),
  'actions/setup-node': () => {},
  'actions/upload-artifact': ({ name, path }, job) => {
    const from = join(job.workspace, path);
    if (existsSync(from)) copyArtifact(from, join(job.artifacts, name, statSync(from).isFile() ? path : ''));
  },
  'actions/download-artifact': ({ name, pattern, path = '' }, job) => {
    const wanted = (each) => each === name || (pattern && each.startsWith(pattern.replace(/\*$/, '')));
    for (const each of readdirSync(job.artifacts).filter(wanted))
      copyArtifact(join(job.artifacts, each), join(job.workspace, path));
  },
};

async function runScript(step, context, job) {
  const added = existsSync(job.env.GITHUB_PATH) ? readFileSync(job.env.GITHUB_PATH, 'utf8') : '';
  const PATH = added.replaceAll('\n', delimiter) + job.env.PATH;
  const { folder } = expand({ folder: step['working-directory'] ?? '.' }, context);
  const { code, stdout, stderr } = await start('bash', ['-eo', 'pipefail', '-c', step.run], {
    cwd: join(job.workspace, folder),
    env: { ...job.env, PATH, ...expand(step.env, context) },
  }).done;
  job.log += stdout + stderr;
  job.ok &&= code === 0;
}

async function runSteps(steps, context, job) {
  for (const step of steps) {
    if ((!job.ok && step.if !== 'always()') || !evaluate(step.if ?? 'true', context)) continue;
    if (step.run) await runScript(step, context, job);
    else if (step.uses !== OUR_ACTION) ACTIONS[step.uses.split('@')[0]](expand(step.with, context), job);
    else {
      const { inputs, runs } = readOurYaml('action.yml');
      const defaults = Object.fromEntries(
        Object.entries(inputs).map(([name, input]) => [name, input.default]),
      );
      await runSteps(runs.steps, { ...context, inputs: { ...defaults, ...expand(step.with, context) } }, job);
    }
  }
}

/** One run of a workflow on a world's project. Each job gets a fresh machine, and shares only artifacts. */
export function workflowRun(user, shared) {
  const artifacts = mkdtempSync(join(user.root, 'artifacts-'));
  return async function runJob({ steps }, own = {}) {
    const machine = mkdtempSync(join(user.root, 'machine-'));
    const workspace = join(machine, 'workspace');
    mkdirSync(workspace);
    const context = { ...shared, ...own, runner: { os: 'Linux', environment: 'self-hosted' } };
    const env = {
      ...user.env,
      PROOFLEDGER_HOME: join(machine, 'home'),
      RUNNER_TEMP: machine,
      GITHUB_ACTION_PATH: PRODUCT_ROOT,
      GITHUB_PATH: join(machine, 'path'),
      GITHUB_STEP_SUMMARY: join(machine, 'summary'),
      GITHUB_REF_NAME: 'v1.0.0',
      ...own.env,
    };
    const job = { repository: user.dir, artifacts, workspace, env, ok: true, log: '' };
    await runSteps(steps, context, job);
    const summary = existsSync(env.GITHUB_STEP_SUMMARY) ? readFileSync(env.GITHUB_STEP_SUMMARY, 'utf8') : '';
    return { ...job, summary };
  };
}
