import t from 'tap';
import { openWriter } from '../../src/ledger/writer.js';
import { loadSigner } from '../../src/ledger/signing/signer.js';
import { exact } from '../support/exact.js';
import { appendRun, editLines, noteDraft, planDraft } from '../support/ledgers.js';
import { world } from '../support/world.js';

const user = world(t);
process.env.PROOFLEDGER_HOME = user.home;
const writer = await openWriter(user.ledger, await loadSigner());
const [plan, , failure] = await appendRun(writer, {
  'greet/a': 'pass',
  'greet/\u001b[2Jb': 'fail',
  other: 'pass',
});
await writer.append([noteDraft({ from: 'a later version' }), planDraft(2)]);

async function listed(...flags) {
  const { stdout } = await user.cli(['log', '--json', ...flags]);
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

t.test('log lists the records that meet every filter', async (t) => {
  const FILTERS = [
    [[], [0, 1, 2, 3, 4, 5, 6]],
    [['--type', 'note'], [5]],
    [['--case', 'greet/*', '--result', 'pass'], [2]],
    [
      ['--run', plan.id.slice(0, 8)],
      [1, 2, 3, 4],
    ],
    [
      ['--release', 'greet@1.0.0', '--limit', '2'],
      [4, 6],
    ],
    [['--host', 'mcp'], []],
  ];
  for (const [flags, indexes] of FILTERS) {
    t.strictSame(
      (await listed(...flags)).map(({ index }) => index),
      indexes,
      flags.join(' '),
    );
  }
  t.hasStrict(await listed('--limit', '1'), [
    { type: 'plan', signer: writer.signer.key.id, interrupted: { recorded: 0, planned: 2 } },
  ]);
});

t.test('show finds a record by its index or the start of its id', async (t) => {
  for (const id of ['3', failure.id.slice(0, 10)]) {
    t.match(
      (await user.cli(['show', id, '--json'])).json,
      exact({
        id: failure.id,
        evidence: [{ label: 'stdout', text: /^output of/ }],
      }),
    );
  }
  t.hasStrict(await user.cli(['show', '7', '--json']), {
    code: 2,
    json: { error: { code: 'record-unknown' } },
  });
});

t.test("a record's text cannot steer the terminal", async (t) => {
  for (const args of [['log'], ['show', '3']]) {
    const { stdout } = await user.cli(args);
    t.match(stdout, '[2Jb');
    t.notMatch(stdout, '\u001b');
  }
});

t.test('a damaged ledger is a no', async (t) => {
  editLines(user.ledger, 2, ([a, , ...rest]) => [a, ...rest]);
  t.match(await user.cli(['log']), { code: 1, stderr: /seal-mismatch.*0000000002/ });
  t.match(await user.cli(['show', '2']), { code: 1, stdout: /seal-mismatch/ });
  t.match(await user.cli(['audit']), { code: 1, stdout: /seal-mismatch.*0000000002/ });
  for (const args of [
    ['show', '99'],
    ['merge', '.'],
    ['withhold', failure.predicate.evidence.stdout, '--reason', 'x'],
  ]) {
    t.hasStrict(
      await user.cli([...args, '--json']),
      { code: 1, json: { ok: false, error: { code: 'ledger-damaged' } } },
      args[0],
    );
  }
});
