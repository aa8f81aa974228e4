import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { Bench, Cost } from './bench.js';

/** The package that the rows prove: one shell script, so that a case's own work hides nothing of the runner's. */
export const GREET = {
  'package.json': JSON.stringify({
    name: 'greet',
    version: '1.0.0',
    license: 'MIT',
    bin: 'bin/greet',
    files: ['bin', 'lib'],
  }),
  'bin/greet': '#!/bin/sh\necho "Hello, $1"\n',
};

export const namesFor = (count: number): string[] =>
  Array.from({ length: count }, (_, index) => `guest-${index}`);

/** A project with so many cases, each with an output of its own. */
export function greetProject(bench: Bench, count: number, control = false): string {
  const cases = namesFor(count).map(
    (name, index) => `
  - id: ${name}
    kind: ${index % 2 ? 'negative' : 'positive'}
    run: greet ${name}
    control: ${control}
    expect:
      stdout: { contains: "Hello, ${name}" }
    untested: Other names.`,
  );
  return bench.folder(`greet-${count}-${control}`, {
    ...GREET,
    'cases/greeting.yaml': `cases:${cases.join('')}\n`,
  });
}

/** The whole of `run`, into a new ledger unless the flags name one. */
export function timeRun(bench: Bench, project: string, ...flags: string[]): Cost {
  const ledger = join(bench.root, randomUUID());
  return bench.proofledger(
    ['run', '--isolation', 'bubblewrap', '--jobs', '2', '--ledger', ledger, ...flags],
    project,
  );
}
