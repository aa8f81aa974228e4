// The gate's rules, as a table of what was recorded and what must come of it.
import fc from 'fast-check';
import t from 'tap';
import { claim, error, fail, gate, pass, record } from './records.js';
import { exact } from '../support/exact.js';

const OLD = { date: '2029-01-01T00:00:00Z' };
const INTERRUPTED = { unfinished: [{ os: 'linux', node: '20.1.0', claims: new Set(['case:setup']) }] };
const leaks = () => fail({ findings: [error('key', 'test/a.pem'), error('token', 'src/b.js')] });
const waiver = (more) => ({ case: 'c/one', reason: 'Known.', ...more });

const TABLE = [
  ['nothing', [], {}, 'unverified missing'],
  ['a pass', [pass()], {}, 'verified verified'],
  ['a failure', [fail()], {}, 'failed failed'],
  ['a failure, then passes', [fail(), pass(), pass()], {}, 'partial flaky'],
  [
    'enough passes for min_pass',
    [fail(), pass(), pass(), pass()],
    { claims: [claim({ min_pass: 0.75 })] },
    'verified verified',
  ],
  ['too few trials', [pass()], { claims: [claim({ trials: 2 })] }, 'unverified missing'],
  ['a baseline arm', [pass({ arm: 'baseline' })], {}, 'unverified missing'],
  ['a failed baseline arm', [pass(), fail({ arm: 'baseline' })], {}, 'verified verified'],
  ['a pass on other bytes', [pass({ release: { digest: 'other' } })], {}, 'unverified stale'],
  ['a pass of another case', [pass({ of: claim({ case: 'other' }) })], {}, 'unverified stale'],
  ['a pass in another setup', [pass({ of: claim({ setup: 'other' }) })], {}, 'unverified stale'],
  ['an interrupted run', [], INTERRUPTED, 'unverified interrupted'],
  ['an interrupted run, then a pass', [pass()], INTERRUPTED, 'verified verified'],
  [
    'a run that was interrupted on another system',
    [],
    { ...INTERRUPTED, require: { os: ['darwin'] } },
    'unverified missing',
  ],
  [
    'a run that was interrupted between trials',
    [pass()],
    { ...INTERRUPTED, claims: [claim({ trials: 2 })] },
    'unverified interrupted',
  ],
  ['a harness error, then a pass', [record('harness', OLD), pass()], {}, 'verified verified'],
  ['a pass, then a harness error', [pass(OLD), record('harness')], {}, 'partial harness'],
  ['vacuous, then a pass', [record('vacuous', OLD), pass()], {}, 'partial vacuous'],
  ['an untrusted pass', [pass({ trusted: false })], {}, 'unverified untrusted'],
  ["a retired key's pass", [pass({ retired: true })], {}, 'unverified untrusted'],
  ["a retired key's failure", [fail({ retired: true }), pass()], {}, 'partial flaky'],
  ['an old pass', [pass(OLD)], { require: { max_age: '30d' } }, 'unverified stale'],
  ['an old failure', [fail(OLD), pass()], { require: { max_age: '30d' } }, 'partial flaky'],
  [
    'a weakly isolated pass',
    [pass({ isolation: 'process' })],
    { require: { isolation: 'bubblewrap' } },
    'unverified missing',
  ],
  [
    'a weakly isolated failure',
    [fail({ isolation: 'process' })],
    { require: { isolation: 'bubblewrap' } },
    'failed failed',
  ],
  ['a private source', [pass()], { require: { public_source: true } }, 'unverified missing'],
  [
    'a public source',
    [pass({ release: { source: 'npm:greet@1.0.0' } })],
    { require: { public_source: true } },
    'verified verified',
  ],
  ['a waiver of the whole case', [leaks()], { waive: [waiver()] }, 'waived waived'],
  ['a waiver of one error in two', [leaks()], { waive: [waiver({ path: 'test/**' })] }, 'failed failed'],
  [
    'waivers of both errors',
    [leaks()],
    { waive: [waiver({ path: 'test/**' }), waiver({ code: 'token' })] },
    'waived waived',
  ],
  [
    'a waiver, and errors that were cut',
    [fail({ findings: [error('key')], errors: 2 })],
    { waive: [waiver({ code: 'key' })] },
    'failed failed',
  ],
  ['a waiver of missing evidence', [], { waive: [waiver()] }, 'unverified missing'],
  ['a waiver of a harness error', [record('harness')], { waive: [waiver()] }, 'partial harness'],
];

for (const [name, results, options, expected] of TABLE) {
  const {
    ok,
    claims: [{ status, reason }],
  } = gate(results, options);
  t.strictSame([`${status} ${reason.split(':')[0]}`, ok], [expected, status === 'verified'], name);
}

t.test('a waived claim opens the gate only beside a verified one', async (t) => {
  const other = claim({ id: 'c/two', case: 'two' });
  t.match(gate([fail(), pass({ of: other })], { claims: [claim(), other], waive: [waiver()] }), { ok: true });
});

t.test('a matrix needs every claim in every cell', async (t) => {
  const require = { os: ['linux', 'darwin'], node: [20, 22] };
  const cells = require.os.flatMap((os) => require.node.map((major) => pass({ os, node: `${major}.0.0` })));
  t.equal(gate(cells, { require }).ok, true);
  const open = gate(cells.slice(1), { require }).claims.filter(({ blocks }) => blocks);
  t.match(open, [{ os: exact('linux'), node: 20, reason: /on linux with Node 20/ }]);
});

t.test('a layer or a dimension with no cases closes the gate only if it is required', async (t) => {
  t.hasStrict(gate([pass()]), { ok: true, layers: [{ status: 'verified' }, { status: 'unverified' }] });
  t.match(gate([pass()], { require: { layers: ['package', 'host'] } }), { ok: false, unmet: [/host layer/] });
  t.match(gate([pass()], { require: { dimensions: ['continuity'] } }), { ok: false, unmet: [/continuity/] });
});

t.test('a prompt with no model blocks only where it is required, and never an advisory gate', async (t) => {
  const claims = [claim(), claim({ id: 'c/prompt', case: 'prompt', layer: 'behavior', lacks_model: true })];
  const require = { layers: ['package', 'behavior'] };
  t.match(gate([pass()], { claims }), { ok: true, claims: [{}, { status: exact('unverified') }] });
  t.equal(gate([pass()], { claims, require }).ok, false);
  t.equal(gate([pass()], { claims, require, advisory: true }).ok, true);
});

t.test('an excused case is half of a pair only once it has run on these bytes', async (t) => {
  const positive = claim({ layer: 'behavior', family: 'c' });
  const negative = { ...positive, id: 'c/two', case: 'two', kind: 'negative', lacks_model: true };
  const reasonWith = (result) =>
    gate([pass({ of: positive }), result], { claims: [positive, negative], require: { layers: [] } })
      .claims[0].reason;
  t.match(reasonWith(pass({ of: negative, release: { digest: 'other' } })), /^unpaired/);
  t.match(reasonWith(pass({ of: negative })), /^verified/);
});

t.test('failures that no longer decide are still listed', async (t) => {
  const past = [
    fail({ release: { digest: 'other' } }),
    fail({ of: claim({ case: 'old' }) }),
    fail({ of: claim({ id: 'c/gone', case: 'gone' }) }),
  ];
  const { ok, history } = gate([...past, pass()]);
  t.strictSame([ok, history.map(({ why }) => why)], [true, ['other-bytes', 'case-edited', 'case-removed']]);
});

t.test('no later record opens a gate that a current failure has shut', async (t) => {
  const anyRecord = fc
    .tuple(
      fc.constantFrom('pass', 'fail', 'harness', 'manual', 'vacuous'),
      fc.record({ trusted: fc.boolean(), retired: fc.boolean() }),
    )
    .map(([word, more]) => record(word, more));
  const staysShut = fc.property(
    fc.array(anyRecord),
    fc.array(anyRecord),
    (before, after) => !gate([...before, fail(OLD), ...after]).ok,
  );
  t.equal(fc.check(staysShut, { seed: 1 }).failed, false);
});
