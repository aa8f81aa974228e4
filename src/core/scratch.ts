import { existsSync, mkdtempSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { HarnessError } from './errors.js';
import { leaveToScratch, removeFolder } from './remove.js';

/** What Node, npm, git and the agent hosts look for in parent folders. */
const INHERITED_FROM_PARENTS = [
  'node_modules',
  'package.json',
  '.npmrc',
  '.git',
  '.claude',
  '.agents',
  '.mcp.json',
  'CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.md',
  'GEMINI.md',
];

/** Runs `work` in a temporary folder that is removed afterwards, unless `keep` is set. */
export async function withScratch<T>(work: (scratch: string) => Promise<T>, keep = false): Promise<T> {
  const scratch = makeScratch();
  try {
    return await work(scratch);
  } finally {
    await leaveToScratch(scratch);
    if (!keep) removeFolder(scratch);
  }
}

/** The first thing in `folder` or above it that would leak into a case that runs below it. */
export function leakAbove(folder: string): string | undefined {
  const leak = INHERITED_FROM_PARENTS.map((name) => join(folder, name)).find((path) => existsSync(path));
  return leak ?? (dirname(folder) === folder ? undefined : leakAbove(dirname(folder)));
}

/** Prefers the user's temp folder, and passes over one with a leak above it if there is a better. */
function makeScratch(): string {
  const others =
    process.platform === 'win32' ? [join(process.env['SystemRoot'] ?? '', 'Temp')] : ['/tmp', '/var/tmp'];
  const parents = [tmpdir(), ...others]
    .filter((folder) => existsSync(folder))
    .map((folder) => realpathSync(folder));
  for (const parent of [...parents.filter((folder) => !leakAbove(folder)), ...parents]) {
    try {
      return mkdtempSync(join(parent, 'proofledger-'));
    } catch {
      // Try the next.
    }
  }
  throw new HarnessError(
    `no temporary folder can be made in ${tmpdir()}`,
    'Set TMPDIR to a folder that you can write.',
  );
}
