import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { Parser } from 'tap-parser';
import { world } from '../support/world.js';

const FORMATS = ['md', 'html', 'junit', 'tap', 'github'];
const HOSTILE = '<img src=x> ]]> a|b \u001b[2J\u0008\u202e\r\nok 99\nBail out!\n::error::forged\n# Proved\n';

const CONFIG = { require: { layers: ['package', 'behavior'] } };
const pair = (expected, untested = 'The rest.') => ({
  cases: [
    {
      id: 'says',
      kind: 'positive',
      run: 'cat "$PROOF_SUBJECT/said.txt"',
      expect: { stdout: { contains: expected } },
      untested,
    },
    {
      id: 'is-quiet',
      kind: 'negative',
      run: 'cat "$PROOF_SUBJECT/said.txt"',
      expect: { stderr: { equals: '' } },
      untested,
    },
  ],
});

async function proved(t, said, cases) {
  const user = world(t, { 'said.txt': said, 'proof.yaml': CONFIG, 'cases/text.yaml': cases });
  const run = await user.cli(['run']);
  const report = async (format, ...flags) =>
    (await user.cli(['report', '--format', format, ...flags])).stdout;
  return { user, run, report };
}

const pointsOf = (tap) => Parser.parse(tap).find(([event]) => event === 'complete')[1];

t.test('a report follows the gate', async (t) => {
  const { user, report } = await proved(t, 'Hello\n', pair('Hello'));
  const verdict = async (...flags) => (await user.cli(['report', '--json', ...flags])).json.verdict;
  t.equal(await verdict(), 'Proved for package and behavior');
  t.ok(pointsOf(await report('tap')).ok);
  t.equal(await verdict('--advisory'), 'Advisory only');

  const markdown = await report('md');
  const { checkpoint } = (await user.cli(['audit', '--json'])).json;
  t.match(markdown, `root \`${checkpoint.split('\n')[2]}\``, 'the root is as the checkpoint spells it');
  const [, command] = /```sh\nproofledger (.+)/.exec(markdown);
  t.match(await user.cli(command.replaceAll("'", '').split(' ')), { code: 0 }, 'its command works');

  t.match(await user.cli(['report', '--out', '../out/page.html']), {
    code: 0,
    stdout: /^Wrote .*: Proved for/,
  });
  t.match(user.read('../out/page.html'), /^<!doctype html>[^]*Hello/);
  t.notMatch(user.read('../out/page.html'), user.root, 'it names no folder of this machine');

  const stranger = await report('md', '--trust', `SHA256:${'A'.repeat(43)}`);
  t.match(stranger, /^# ❌ Not proved[^]*The ledger is not trusted/);

  user.write({ 'said.txt': 'Hello again\n' });
  t.match(await report('md'), /^# ❌ Not proved[^]*stale/);
  user.write({ 'said.txt': 'Hello\n' });

  const last = join(user.ledger, 'records', readdirSync(join(user.ledger, 'records')).sort().at(-1));
  writeFileSync(last, readFileSync(last, 'utf8').replace(/^.*\n/, ''));
  t.match(await report('md'), /^# ❌ Not proved[^]*The ledger is damaged/);
  t.notOk(pointsOf(await report('tap')).ok);
});

t.test("the page shows a case's input and where it ran, and no passed secret", async (t) => {
  const [says, isQuiet] = pair('Hello').cases;
  const secret = 'a-passed-value-0123456789';
  const given = {
    files: { 'check.txt': `an input file, ${secret}` },
    stdin: 'an input stream',
    pass_env: ['TOKEN'],
  };
  const user = world(t, {
    'said.txt': 'Hello\n',
    'cases/text.yaml': { cases: [{ ...says, ...given }, isQuiet] },
  });
  await user.cli(['run', '--isolation', 'process'], { env: { TOKEN: secret } });
  const { stdout } = await user.cli(['report', '--format', 'html']);
  t.match(stdout, /Ran on<.*not confined[^]*an input file[^]*an input stream/);
  t.notMatch(stdout, secret);
});

t.test('a vacuous pass is no proof in any format', async (t) => {
  const { cases } = pair('Hello');
  const { run, report } = await proved(t, 'Hello\n', {
    cases: [{ ...cases[0], run: 'echo Hello' }, cases[1]],
  });
  t.equal(run.code, 1);
  for (const format of FORMATS) t.match(await report(format), /Not proved[^]*vacuous/, format);
  t.notOk(pointsOf(await report('tap')).ok);
  t.match(await report('junit'), '<failure');
});

t.test("a case's output and boundary stay text", async (t) => {
  const { user, run, report } = await proved(t, HOSTILE, pair('something else', HOSTILE));
  const { id } = (await user.cli(['log', '--json'])).stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .find(({ predicate }) => predicate.result === 'fail');
  await user.cli(['export', '--out', '../proof']);
  const terminal = { run: run.stdout + run.stderr };
  for (const args of [['gate'], ['log'], ['show', id], ['audit', '../proof']])
    terminal[args[0]] = (await user.cli(args)).stdout;
  const reports = {};
  for (const format of FORMATS) reports[format] = await report(format);

  for (const [name, text] of Object.entries({ ...terminal, ...reports })) {
    t.notMatch(text, /[^\P{Cc}\n\t]|\u202e/u, `${name} has no control character`);
  }
  for (const [name, text] of Object.entries(terminal))
    t.notMatch(text, /^(ok 99|Bail out|::)/m, `${name} starts no line with it`);
  t.notMatch(
    terminal.run + terminal.gate + terminal.audit,
    /^\s*::/m,
    "a CI job's log gets no command, even indented",
  );
  for (const [name, text] of Object.entries(reports)) t.match(text, /Failed[^]*ok 99/, `${name} shows it`);

  t.notMatch(reports.html + reports.junit, /<img|\]\]>/);
  t.notMatch(new MarkdownIt({ html: true }).render(reports.md), /<img|<h1>Proved/);
  t.notMatch(reports.github, /^(?!::\w+ title=|$)/m);
  const { claims } = (await user.cli(['gate', '--json'])).json;
  t.match(pointsOf(reports.tap), { ok: false, count: claims.length, fail: 1, bailout: false });
});

t.test('with no ledger, and with a bad --out or --format', async (t) => {
  const user = world(t, { 'said.txt': 'Hello\n' });
  t.match(await user.cli(['report']), { code: 0, stdout: /^# ❌ Not proved/ });
  for (const flags of [
    ['--out', '.'],
    ['--out', 'release.tgz'],
    ['--format', 'pdf'],
  ]) {
    t.hasStrict(await user.cli(['report', '--json', ...flags]), {
      code: 2,
      json: { error: { code: 'usage' } },
    });
  }
});
