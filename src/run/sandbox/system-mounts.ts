import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  writeFileSync,
} from 'node:fs';
import { dirname, isAbsolute, join, normalize } from 'node:path';
import { isWithin } from '../../core/folders.js';
import { findNpm } from '../../core/process/npm.js';
import { globalFolders, npmInMaskedFolder, partsOfNode } from './global-modules.js';

/** Every case runs as this ordinary user, whoever starts proofledger. */
export const SANDBOX_UID = '1000';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** An npmrc or gitconfig here is the machine's, and can hold a token. */
const SYSTEM_SETTINGS = ['/usr/etc', '/usr/local/etc'];
const ETC_FILES = ['ld.so.cache', 'os-release', 'localtime', 'protocols', 'services'];
const ETC_FOR_NETWORK = [
  'resolv.conf',
  'hosts',
  'nsswitch.conf',
  'ssl/certs',
  'ssl/cert.pem',
  'pki/tls/certs',
  'pki/ca-trust',
  'ca-certificates',
];

/**
 * bubblewrap's arguments for the allow-listed, read-only system. `etc` is a folder to build its /etc in.
 * `hidden` folders stay out of sight even below /usr, as a project in /usr/src/app is.
 */
export function systemMounts(etc: string, hidden: readonly string[]): string[] {
  buildEtc(etc);
  const system = SYSTEM.filter((path) => existsSync(path));
  const isShown = (path: string): boolean => system.some((root) => isWithin(root, path) && root !== path);
  const masked = [
    ...hidden.filter((path) => existsSync(path)).map((path) => realpathSync(path)),
    ...SYSTEM_SETTINGS.filter((path) => existsSync(path) && readdirSync(path).length > 0),
    ...globalFolders(),
  ].filter(isShown);
  const npmMounts = npmInMaskedFolder(masked);
  const npm = npmMounts ? undefined : findNpm()?.dir;
  const node = [...nodeFiles(), ...(npm ? [npm] : [])].filter(
    (path) => !isShown(path) || masked.some((mask) => isWithin(mask, path)),
  );

  return [
    ...system.flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : readOnly(path),
    ),
    ...masked.flatMap((path) => ['--tmpfs', path]),
    ...node.flatMap(readOnly),
    ...(npmMounts ?? []),
    '--ro-bind',
    etc,
    '/etc',
    ...(existsSync('/etc/alternatives') ? readOnly('/etc/alternatives') : []),
  ];
}

/** What name resolution and TLS need. */
export function networkMounts(): string[] {
  return networkFiles().flatMap(readOnly);
}

export function readOnly(path: string): string[] {
  return ['--ro-bind', path, path];
}

/** One folder to mount, since each mount costs about as much as a small case's command. */
function buildEtc(etc: string): void {
  mkdirSync(join(etc, 'alternatives'), { recursive: true });
  for (const path of networkFiles()) {
    const mountPoint = join(etc, path.slice('/etc'.length));
    const isFolder = lstatSync(realpathSync(path)).isDirectory();
    mkdirSync(isFolder ? mountPoint : dirname(mountPoint), { recursive: true });
    if (!isFolder) writeFileSync(mountPoint, '');
  }
  for (const name of ETC_FILES.filter((file) => existsSync(join('/etc', file)))) {
    cpSync(realpathSync(join('/etc', name)), join(etc, name));
  }
  writeFileSync(join(etc, 'passwd'), `user:x:${SANDBOX_UID}:${SANDBOX_UID}::/tmp:/bin/bash\n`);
  writeFileSync(join(etc, 'group'), `user:x:${SANDBOX_UID}:\n`);
  writeFileSync(join(etc, 'hosts'), '127.0.0.1 localhost sandbox\n::1 localhost\n');
  writeFileSync(join(etc, 'nsswitch.conf'), 'passwd: files\ngroup: files\nhosts: files\n');
}

function networkFiles(): string[] {
  return ETC_FOR_NETWORK.map((name) => join('/etc', name)).filter((path) => existsSync(path));
}

/** Node may live in the user's home, beside global installs, so only what it needs is shown. */
function nodeFiles(): string[] {
  const node = realpathSync(process.execPath);
  return [node, ...partsOfNode(), ...(isWithin('/usr', node) ? [] : sharedLibraries())];
}

/** A Node from conda or Homebrew loads libraries from its own prefix. */
function sharedLibraries(): string[] {
  const { sharedObjects } = process.report.getReport() as { sharedObjects: string[] };
  return outsideSystem(sharedObjects);
}

/** Those of the files that a sandbox does not show anyway. */
export function outsideSystem(files: readonly string[]): string[] {
  return files
    .filter((path) => isAbsolute(path) && !SYSTEM.some((root) => isWithin(root, path)))
    .map((path) => normalize(path));
}
