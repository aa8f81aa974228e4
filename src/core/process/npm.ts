import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HarnessError } from '../errors.js';
import { startProcess } from './spawn.js';
import { TOOL_TIMEOUT_MS, type ToolOptions, type ToolResult } from './tool.js';
import { which } from './which.js';

export interface NpmProgram {
  /** The folder of the npm package. */
  dir: string;
  /** Its command's script, for `node` to run. */
  cli: string;
  version: string;
  /** The Node that runs it, where that is not the one that runs proofledger. */
  node?: string;
}

/** The npm that the user would get by typing `npm`, else the one that came with this Node. */
export function findNpm(): NpmProgram | undefined {
  const onPath = which('npm');
  const nodeFolder = dirname(realpathSync(process.execPath));
  const dir = [
    ...(onPath ? [join(realpathSync(onPath), '../..')] : []),
    join(nodeFolder, '../lib/node_modules/npm'),
    join(nodeFolder, 'node_modules/npm'),
  ].find((candidate) => existsSync(join(candidate, 'bin/npm-cli.js')));
  return dir === undefined ? undefined : npmAt(dir);
}

export function requireNpm(): NpmProgram {
  const npm = findNpm();
  if (!npm) throw new HarnessError('npm was not found', 'Install npm, and put it on your PATH.');
  return npm;
}

export function npmAt(dir: string): NpmProgram {
  const { version } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8')) as { version: string };
  return { dir, cli: join(dir, 'bin/npm-cli.js'), version };
}

/** Like `runTool`, without loading execa: every run waits for npm, and for nothing else meanwhile. */
export async function runNpm(
  args: readonly string[],
  { cwd, env, signal }: Pick<ToolOptions, 'cwd' | 'signal'> & { env: NodeJS.ProcessEnv },
  npm = requireNpm(),
): Promise<ToolResult> {
  const launch = { program: npm.node ?? process.execPath, args: [npm.cli, ...args], cwd, env, signal };
  const { exit, timedOut, stdout, stderr } = await startProcess({
    ...launch,
    stdin: false,
    timeoutMs: TOOL_TIMEOUT_MS,
  }).finished;
  return { ok: exit === 0, timedOut, stdout: stdout.text, stderr: stderr.text };
}
