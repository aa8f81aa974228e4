import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { PackOptions } from '../../../core/ecosystem.js';
import { HarnessError, ProofError } from '../../../core/errors.js';
import { runNpm } from '../../../core/process/npm.js';
import { runTool } from '../../../core/process/tool.js';
import { buildEnvironment, complaintOf, packageManagerEnvironment } from '../../../subject/build-tools.js';
import type { PackageManager } from './package-manager.js';

interface Invocation {
  args: string[];
  env?: NodeJS.ProcessEnv;
}

const PACK_INTO: Readonly<Record<PackageManager, (out: string) => string[]>> = {
  npm: (out) => ['pack', '--pack-destination', out],
  pnpm: (out) => ['pack', '--pack-destination', out],
  yarn: (out) => ['pack', '--filename', join(out, 'package.tgz')],
  bun: (out) => ['pm', 'pack', '--destination', out],
};

/** Yarn 2 and later have no switch for `prepack`, but let a plugin stand in for any script. */
const YARN_PLUGIN = `module.exports = {
  name: 'scripts-off',
  factory: () => ({ hooks: { wrapScriptExecution: async () => async () => 0 } }),
};
`;

/**
 * Before version 11, npm runs `prepare` in spite of --ignore-scripts. So Node, which every system has, stands in for
 * the shell, and this ends it as soon as it is called like one.
 */
const NO_SHELL = "if (process.execArgv.includes('-c')) process.exit(0);\n";

/** Packs a folder as its package manager would publish it, and answers with the archive's path. */
export async function packPackage(
  dir: string,
  manager: PackageManager,
  options: PackOptions,
): Promise<string> {
  const out = join(options.work, 'packed');
  await mkdir(out);
  const env = options.scripts ? buildEnvironment(dir) : packageManagerEnvironment();
  const run = async ({ args, env: more }: Invocation): Promise<string> => {
    const how = { cwd: dir, env: { ...env, ...more }, signal: options.signal };
    const result = await (manager === 'npm'
      ? runNpm(args, how)
      : runTool(manager, args, how).catch((error: unknown) => Promise.reject(withNextStep(error, manager))));
    if (result.ok) return result.stdout;
    const message = `${manager} could not pack ${dir}:\n${complaintOf(result)}`;
    throw new ProofError(
      'pack-failed',
      message,
      `Make \`${manager}${manager === 'bun' ? ' pm' : ''} pack\` work there; install first if it builds or is in a workspace. To prove an archive as it is, name the .tgz.`,
    );
  };

  const scriptsOff = options.scripts ? { args: [] } : await withoutScripts(manager, options.work, run);
  // A build script may print anything, so the archive is found by looking.
  await run({ args: [...PACK_INTO[manager](out), ...scriptsOff.args], env: scriptsOff.env });
  const [archive, ...others] = await readdir(out);
  if (archive !== undefined && others.length === 0) {
    if (manager === 'pnpm')
      await (await import('./pnpm-order.js')).fixDependencyOrder(join(out, archive), dir, options.work);
    return join(out, archive);
  }
  const message = `${manager} pack did not write exactly one archive for ${dir}`;
  throw new ProofError('pack-failed', message, 'Check .npmrc for dry-run and workspaces.');
}

async function withoutScripts(
  manager: PackageManager,
  work: string,
  run: (invocation: Invocation) => Promise<string>,
): Promise<Invocation> {
  if (manager === 'npm') {
    const preload = join(work, 'no-shell.cjs');
    await writeFile(preload, NO_SHELL);
    const NODE_OPTIONS = `${process.env['NODE_OPTIONS'] ?? ''} --require ${JSON.stringify(preload)}`;
    return { args: ['--ignore-scripts'], env: { npm_config_script_shell: process.execPath, NODE_OPTIONS } };
  }
  if (manager === 'pnpm') return { args: ['--config.ignore-scripts=true'] };
  if (manager === 'bun' || (await run({ args: ['--version'] })).startsWith('1.'))
    return { args: ['--ignore-scripts'] };
  const plugin = join(work, 'scripts-off.cjs');
  await writeFile(plugin, YARN_PLUGIN);
  return { args: [], env: { YARN_PLUGINS: plugin } };
}

function withNextStep(error: unknown, manager: PackageManager): unknown {
  if (!(error instanceof HarnessError)) return error;
  const next = `${error.next} If you publish with npm, say "pack: npm" in proof.yaml.`;
  return new HarnessError(`this project uses ${manager}, but ${error.message}`, next, { cause: error });
}
