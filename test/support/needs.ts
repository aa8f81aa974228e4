import { spawnSync } from 'node:child_process';

/** Test options that skip a test whose outside program is missing. In CI nothing is skipped. */
export function needs(...programs) {
  const missing = programs.filter(
    (program) => spawnSync('sh', ['-c', 'command -v "$0"', program]).status !== 0,
  );
  return missing.length === 0 || process.env.CI ? {} : { skip: `needs ${missing.join(' and ')}` };
}
