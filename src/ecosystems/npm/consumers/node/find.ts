import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import semver from 'semver';
import { HarnessError } from '../../../../core/errors.js';
import { cacheFolder } from '../../../../core/folders.js';
import type { RunContext } from '../../../../core/host.js';
import { runTool } from '../../../../core/process/tool.js';
import { downloadNode, downloadedNodes } from './download.js';

export interface NodeProgram {
  /** The real path of its file. */
  path: string;
  version: string;
}

const FILE = process.platform === 'win32' ? 'node.exe' : 'bin/node';

/**
 * The Node that `wanted` (22, or 22.1.0) names: the one in `folder` if that is given, else the one that is running,
 * else the newest that a version manager has, else a download. Within a line, one that `engines` allows comes first.
 */
export async function findNode(
  context: RunContext,
  wanted = '*',
  engines = '*',
  folder?: string,
): Promise<NodeProgram> {
  if (folder !== undefined) return nodeIn(folder, wanted);
  const running = { path: realpathSync(process.execPath), version: process.versions.node };
  const others = installedNodes().sort((a, b) => semver.rcompare(a.version, b.version));
  const fitting = [running, ...others].filter(({ version }) => semver.satisfies(version, wanted));
  const allowed = fitting.filter(({ version }) => semver.satisfies(version, engines, { loose: true }));
  const canBeAllowed = semver.intersects(wanted, engines, { loose: true });
  for (const node of canBeAllowed ? allowed : fitting) {
    // A folder's name may be out of date, or its Node for another system.
    const version = node === running ? node.version : await versionOf(node.path);
    if (version !== undefined && semver.satisfies(version, wanted))
      return { path: realpathSync(node.path), version };
  }
  return nodeIn(await downloadNode(context, wanted), wanted);
}

async function nodeIn(folder: string, wanted: string): Promise<NodeProgram> {
  const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  const path = [folder, join(folder, FILE), join(folder, 'node')].find(isFile);
  const version = path && (await versionOf(path));
  const next = "Set the host's `path` to the folder that holds bin/node of that version.";
  if (!path || !version) throw new HarnessError(`${folder} holds no Node that runs here`, next);
  if (!semver.satisfies(version, wanted))
    throw new HarnessError(`${folder} holds Node ${version}, not ${wanted}`, next);
  return { path: realpathSync(path), version };
}

async function versionOf(path: string): Promise<string | undefined> {
  const answer = await runTool(path, ['--version'], { cwd: dirname(path) }).catch(() => undefined);
  return semver.valid(answer?.stdout.trim()) ?? undefined;
}

/** Each version manager has a folder for each version, named after it. */
function installedNodes(): NodeProgram[] {
  const { env } = process;
  const home = homedir();
  const data = env['XDG_DATA_HOME'] || join(home, '.local/share');
  const fnm = [
    env['FNM_DIR'],
    join(data, 'fnm'),
    join(home, '.fnm'),
    join(home, 'Library/Application Support/fnm'),
  ];
  const places: [root: string | undefined, versions: string, prefix?: string][] = [
    [env['NVM_DIR'] || join(home, '.nvm'), 'versions/node'],
    ...fnm.map((root): (typeof places)[number] => [root, 'node-versions', 'installation']),
    [env['MISE_DATA_DIR'] || join(data, 'mise'), 'installs/node'],
    [env['VOLTA_HOME'] || join(home, '.volta'), 'tools/image/node'],
    [env['RUNNER_TOOL_CACHE'], 'node', process.arch],
    [cacheFolder(), downloadedNodes()],
  ];
  return places.flatMap(([root, versions, prefix = '']) => {
    const folder = root && join(root, versions);
    if (!folder || !existsSync(folder)) return [];
    return readdirSync(folder).flatMap((name) => {
      const version = semver.valid(name);
      const path = join(folder, name, prefix, FILE);
      return version !== null && existsSync(path) ? { path, version } : [];
    });
  });
}
