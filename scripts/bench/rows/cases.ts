import { join } from 'node:path';
import type { Bench, Cost } from '../bench.js';
import { greetProject, namesFor, timeRun } from '../greet.js';
import { amount, growthRows, type Row } from '../table.js';

const BARE_BUBBLEWRAP = [
  'bwrap --unshare-all --die-with-parent --proc /proc --dev /dev --tmpfs /tmp',
  ...['/usr', '/bin', '/lib', '/lib64'].map((folder) => `--ro-bind-try ${folder} ${folder}`),
].join(' ');
/** Leaves out the built-in cases, which the peers have nothing like. */
const OWN_CASES = ['--layer', 'behavior'];

export async function caseRows(bench: Bench): Promise<Row[]> {
  const count = bench.size(200);
  const [plain, controlled] = [greetProject(bench, count), greetProject(bench, count, true)];
  const tests = namesFor(count).map(
    (name) =>
      `@test "${name}" {\n  run greet ${name}\n  [ "$status" -eq 0 ]\n  [[ "$output" == *"Hello, ${name}"* ]]\n}\n`,
  );
  const suite = bench.folder('bats', { 'greeting.bats': tests.join('\n') });
  const timeBats = (...flags: string[]): Cost =>
    bench.time(['env', pathWith(plain), 'bats', ...flags, suite]);
  const { ours, bats } = await bench.compare({
    ours: () => timeRun(bench, plain, ...OWN_CASES),
    bats: () => timeBats(),
  });
  const twoJobs = timeBats('--jobs', '2');
  const withControls = timeRun(bench, controlled, ...OWN_CASES);
  const allLayers = timeRun(bench, plain);
  return [
    {
      work: `${count} cases, with pack and install`,
      ours: ours.ms,
      beside: '`bats`',
      theirs: bats.ms,
      most: 0.5,
    },
    { work: 'The same', ours: ours.ms, beside: '`bats --jobs 2`', theirs: twoJobs.ms },
    { work: 'The same, with controls', ours: withControls.ms, beside: '`bats`', theirs: bats.ms },
    { work: 'The same, with the built-in cases too', ours: allLayers.ms, beside: '`bats`', theirs: bats.ms },
  ];
}

export async function manyCaseRows(bench: Bench): Promise<Row[]> {
  const [few, many] = [bench.size(200), bench.size(2000)];
  const [small, large] = [greetProject(bench, few), greetProject(bench, many)];
  const further = many - few;
  const bare = `seq ${further} | xargs -P2 -I@ ${BARE_BUBBLEWRAP} --ro-bind "$0" "$0" bash -c 'greet guest-@'`;
  const { tenth, whole, floor } = await bench.compare({
    tenth: () => timeRun(bench, small, ...OWN_CASES),
    whole: () => timeRun(bench, large, ...OWN_CASES),
    floor: () => bench.time(['env', pathWith(small), 'sh', '-c', bare, small]),
  });
  return [
    {
      work: 'Each further case',
      ours: (whole.ms - tenth.ms) / further,
      beside: '`xargs -P2` over bare bubblewrap',
      theirs: floor.ms / further,
      most: 1.5,
    },
    ...growthRows(`${amount(many)} cases`, whole, tenth),
  ];
}

function pathWith(project: string): string {
  return `PATH=${join(project, 'bin')}:/usr/bin:/bin:${process.env['PATH']}`;
}
