import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { extract } from 'tar';
import { cacheFolder } from '../../../src/core/folders.js';
import type { Result } from '../../../src/core/generated/types.js';
import { PRODUCT_ROOT } from '../../../src/core/product.js';

export interface Verdict {
  /** `error` is a run that gave no verdict. */
  outcome: 'pass' | 'fail' | 'error';
  seconds: number;
  /** Ours only: the codes of the errors. */
  codes?: string[];
}

/** Judges an archive with its default settings. `dir` is a new, empty folder. Only we can use a `host`. */
export type Checker = (archive: string, dir: string, host?: string) => Promise<Verdict>;

const PEERS = ['publint@0.3.25', '@arethetypeswrong/cli@0.18.5', 'midnight-smoker@8.0.0'];
const PEER_FOLDER = join(cacheFolder(), 'bench-peers');
const TIMEOUT_MS = 600_000;

export async function installPeers(): Promise<void> {
  mkdirSync(PEER_FOLDER, { recursive: true });
  await execa('npm', ['install', '--prefix', PEER_FOLDER, '--ignore-scripts', '--save-exact', ...PEERS]);
}

/** Each of the four exits 0 to pass a release and 1 to fail it. */
async function timed(
  script: string,
  args: readonly string[],
  options: { cwd: string; env?: Record<string, string> },
): Promise<{ verdict: Verdict; stdout: string }> {
  const { exitCode, stdout, durationMs } = await execa(process.execPath, [script, ...args], {
    ...options,
    reject: false,
    stdin: 'ignore',
    timeout: TIMEOUT_MS,
  });
  const outcome = exitCode === 0 ? 'pass' : exitCode === 1 ? 'fail' : 'error';
  return { verdict: { outcome, seconds: durationMs / 1000 }, stdout };
}

const peer = (name: string): string => join(PEER_FOLDER, 'node_modules/.bin', name);

const proofledger =
  (previous: 'auto' | 'none'): Checker =>
  async (archive, dir, host) => {
    const { verdict, stdout } = await timed(
      join(PRODUCT_ROOT, 'dist/src/cli/main.js'),
      ['run', archive, '--json', '--previous', previous, ...(host ? ['--host', host] : [])],
      {
        cwd: dir,
        env: { PROOFLEDGER_HOME: join(dir, '../home'), PROOFLEDGER_LEDGER: join(dir, 'ledger') },
      },
    );
    if (verdict.outcome === 'error') return verdict;
    const { records } = JSON.parse(stdout) as { records: Result[] };
    const errors = records
      .flatMap((each) => each.observed_evidence.findings)
      .filter(({ severity }) => severity === 'error');
    return { ...verdict, codes: [...new Set(errors.map(({ code }) => code))] };
  };

const publint: Checker = async (archive, cwd) =>
  (await timed(peer('publint'), ['run', archive], { cwd })).verdict;

const attw: Checker = async (archive, cwd) => (await timed(peer('attw'), [archive], { cwd })).verdict;

/** It packs a folder and installs it with no sandbox, so it gets the unpacked release with scripts off. */
const smoker: Checker = async (archive, dir) => {
  await extract({ file: archive, cwd: dir, strip: 1 });
  const path = join(dir, 'package.json');
  // The npm that it runs starts `prepare` on a pack even when scripts are off.
  const { scripts: _scripts, ...manifest } = JSON.parse(readFileSync(path, 'utf8')) as Record<
    string,
    unknown
  >;
  writeFileSync(path, JSON.stringify(manifest));
  const env = {
    npm_config_ignore_scripts: 'true',
    COREPACK_HOME: join(PEER_FOLDER, 'corepack'),
    TMPDIR: join(dir, '..'),
  };
  return (await timed(peer('smoker'), [], { cwd: dir, env })).verdict;
};

export const OUR_CHECKERS: Readonly<Record<string, Checker>> = {
  proofledger: proofledger('auto'),
  'proofledger --previous none': proofledger('none'),
};

export const PEER_CHECKERS: Readonly<Record<string, Checker>> = {
  publint,
  'are-the-types-wrong': attw,
  'midnight-smoker': smoker,
};
