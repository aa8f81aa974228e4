import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ProofError } from '../../../core/errors.js';
import { isObject, textsOf } from '../../../core/json.js';
import { LIMITS } from '../../../core/limits.js';
import { which } from '../../../core/process/which.js';
import { fileTooLarge } from '../../../core/read-text.js';
import { type Manifest, manifestIn, readManifestFile } from './manifest.js';

const MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'] as const;

export type PackageManager = (typeof MANAGERS)[number];

/** In order of weight: a file that only one manager writes on purpose, before a lockfile left behind. */
const SIGNS: readonly (readonly [string, PackageManager])[] = [
  ['pnpm-workspace.yaml', 'pnpm'],
  ['.yarnrc.yml', 'yarn'],
  ['package-lock.json', 'npm'],
  ['pnpm-lock.yaml', 'pnpm'],
  ['bun.lock', 'bun'],
  ['bun.lockb', 'bun'],
  ['yarn.lock', 'yarn'],
];

/** The package.json of a working folder, if it has one. Nothing can pack a broken one, so that throws. */
export function readProjectManifest(dir: string): Manifest | undefined {
  const path = join(dir, 'package.json');
  if (existsSync(path) && statSync(path).size > LIMITS.inputFileBytes) throw fileTooLarge(path);
  const { data, fault } = readManifestFile(path) ?? {};
  if (!fault) return data;
  const message = `${path}${fault.line ? `:${fault.line}` : ''}: not a valid manifest: ${fault.reason}`;
  throw new ProofError('file-invalid', message, 'Correct it, and save it as UTF-8.');
}

/** The manager that the package names, or else the one of the workspace around it. */
export function packageManagerOf(dir: string, manifest: Manifest): PackageManager {
  const root = workspaceRootOf(dir);
  const around = root && managerAt(root.dir, root.manifest);
  const manager = managerAt(dir, manifest) ?? around ?? 'npm';
  // Bun's users often publish with npm, which packs the same files unless there are specifiers to rewrite.
  const npmWillDo =
    manager === 'bun' && !which('bun') && !/"(workspace|catalog):/.test(JSON.stringify(manifest));
  return npmWillDo ? 'npm' : manager;
}

function managerAt(dir: string, { packageManager, devEngines }: Manifest): PackageManager | undefined {
  const engine = isObject(devEngines) ? textsOf(devEngines['packageManager']).get('name') : undefined;
  const named = (typeof packageManager === 'string' ? packageManager.split('@')[0] : engine) ?? '';
  return MANAGERS.find((name) => name === named) ?? SIGNS.find(([file]) => existsSync(join(dir, file)))?.[1];
}

function workspaceRootOf(member: string): { dir: string; manifest: Manifest } | undefined {
  const dir = dirname(member);
  if (dir === member || existsSync(join(member, '.git'))) return undefined;
  // A broken file further up may have nothing to do with this package.
  const manifest = manifestIn(dir) ?? {};
  const isRoot = manifest['workspaces'] !== undefined || existsSync(join(dir, 'pnpm-workspace.yaml'));
  return isRoot ? { dir, manifest } : workspaceRootOf(dir);
}
