import t from 'tap';
import { caseFile, notes } from '../support/releases.js';
import { world } from '../support/world.js';

const ORDERS = [
  '::error::one',
  '  ::add-mask::two',
  'a ##[error]three',
  '##vso[task.complete]',
  "##teamcity[a b='c']",
];
const OBEYED = /^\s*::|##\w*\[/m;

t.test("a case's output gives no orders to a CI log", async (t) => {
  const text = ORDERS.join('\n');
  const failing = { run: 'cat; exit 1', stdin: text, untested: text, expect: { stdout: { equals: 'x' } } };
  const user = world(t, notes({ 'cases/a.yaml': caseFile({ loud: failing }) }));
  await user.cli(['run', '--only', 'a/loud']);
  await user.cli(['export', '--out', '../proof']);
  const { stdout: lines } = await user.cli(['log', '--json']);
  const { index } = lines
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .find(({ type }) => type === 'result');
  for (const args of [
    ['run', '--only', 'a/loud'],
    ['show', String(index)],
    ['audit', '../proof'],
    ['log', '--json'],
    ['report', '--format', 'tap'],
    ['report', '--format', 'junit'],
  ]) {
    const { stdout, stderr } = await user.cli(args);
    t.match(stdout, /three/, args.join(' '));
    t.notMatch(stdout + stderr, OBEYED);
  }
  const shown = await user.cli(['show', String(index), '--json']);
  t.notMatch(shown.stdout, OBEYED);
  t.equal(shown.json.evidence[0].text, text, 'JSON keeps its value');
  const { stdout } = await user.cli(['report', '--format', 'github']);
  t.match(stdout, /^::error title=/, 'our own annotations stay');
  t.notMatch(stdout, /##\w*\[/);
});
