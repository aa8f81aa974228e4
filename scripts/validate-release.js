// `npm run release:validate`: proves this version on all its hosts, and writes the evidence to results/VERSION.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { node, root } from './toolchain.js';

const HOSTS = ['npm', 'pnpm', 'yarn', 'node@22', 'mcp', 'claude-code', 'codex'];
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const { version } = readJson('package.json');

const scratch = mkdtempSync(join(tmpdir(), 'proofledger-release-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

function proofledger(args, options = {}) {
  const argv = [join(root, 'dist/src/cli/main.js'), ...args];
  const { status, stdout } = spawnSync(process.execPath, argv, { cwd: root, stdio: 'inherit', ...options });
  if (status !== 0) process.exit(status ?? 1);
  return stdout;
}

function noteSigner(fingerprint) {
  const file = 'results/signers.json';
  const signers = { ...(existsSync(join(root, file)) && readJson(file)), [version]: fingerprint };
  writeFileSync(join(root, file), `${JSON.stringify(signers, null, 2)}\n`);
}

node('scripts/build.js');
const archive = join(scratch, `proofledger-${version}.tgz`);
const out = join(root, 'results', version);
const release = [archive, '--ledger', '.proofledger/releases', ...HOSTS.flatMap((host) => ['--host', host])];
const { id: signer } = JSON.parse(
  proofledger(['key', 'show', '--json'], { stdio: ['ignore', 'pipe', 'inherit'] }),
);

proofledger(['pack', '--out', archive]);
proofledger(['run', ...release, '--isolation', 'bubblewrap']);
proofledger(['gate', ...release]);
proofledger(['export', ...release, '--out', out]);
noteSigner(signer);

const home = join(scratch, 'home');
mkdirSync(home);
proofledger(['audit', out, '--trust', signer, '--subject', archive], { cwd: home, env: { HOME: home } });
