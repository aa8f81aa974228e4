// What version 2 of the gate's rules decides otherwise than version 1.
import fc from 'fast-check';
import t from 'tap';
import { claim, error, fail, gate, pass, record } from './records.js';

const on = (day) => ({ date: `2030-01-${day}T00:00:00Z` });
const FUTURE = { date: '2099-01-01T00:00:00Z' };
const NOT_SERVED = { ...error('install-failed'), transient: true };
const unserved = (more) => fail({ findings: [NOT_SERVED], ...on(10), ...more });
const onNpm = claim({ host: 'npm' });
const npmFailure = (version) => fail({ of: onNpm, host: { version } });
const waiving = (host, more) => ({
  claims: [{ ...onNpm, ...more }],
  waive: [{ case: 'c/one', host, reason: 'Known.' }],
});

const TABLE = [
  [
    'a waiver of a version that was printed with more',
    [npmFailure('v10.9.0 (beta)')],
    waiving('npm@10.9.0'),
    'waived waived',
  ],
  [
    'a machine that could not show it, then a pass',
    [record('not-shown', on(10)), pass()],
    {},
    'verified verified',
  ],
  ['a want of network, then a pass', [record('network', on(10)), pass()], {}, 'verified verified'],
  ['a pass, then a want of network', [pass(on(10)), record('network')], {}, 'partial network'],
  ['a truncated output, then a pass', [record('truncated', on(10)), pass()], {}, 'partial truncated'],
  [
    'a pass from the future, under max_age',
    [pass(FUTURE)],
    { require: { max_age: '1d' } },
    'unverified stale',
  ],
  [
    'a clock that is a little fast',
    [pass({ date: '2030-01-31T00:05:00Z' })],
    { require: { max_age: '1d' } },
    'verified verified',
  ],
  ['a pass from the future, then a harness error', [pass(FUTURE), record('harness')], {}, 'partial harness'],
  [
    'a harness error from the future, then a pass',
    [record('harness', FUTURE), pass()],
    {},
    'verified verified',
  ],
  ['a waiver of the version that ran', [npmFailure('10.9.0')], waiving('npm@10.9.0'), 'waived waived'],
  [
    'a waiver of a listed version',
    [npmFailure(null)],
    waiving('npm@10.9.0', { host_version: '10.9.0' }),
    'waived waived',
  ],
  ['a waiver of its major', [npmFailure('10.9.0')], waiving('npm@10'), 'waived waived'],
  ['a waiver of another version', [npmFailure('10.9.0')], waiving('npm@1'), 'failed failed'],
  [
    'a waiver of one failing version in two',
    [npmFailure('10.9.0'), npmFailure('11.0.0')],
    waiving('npm@10.9.0'),
    'failed failed',
  ],
  ['an unserved dependency', [unserved()], {}, 'failed failed'],
  ['an unserved dependency, then a pass', [unserved(), pass()], {}, 'verified verified'],
  ['the same, merged in the other order', [pass(), unserved()], {}, 'verified verified'],
  ['a pass, then an unserved dependency', [pass(on('01')), unserved()], {}, 'partial flaky'],
  ['a pass from the future, then an unserved dependency', [pass(FUTURE), unserved()], {}, 'partial flaky'],
  [
    'an unserved dependency, then an untrusted pass',
    [unserved(), pass({ trusted: false })],
    {},
    'failed failed',
  ],
  [
    "an unserved dependency, then a retired key's pass",
    [unserved(), pass({ retired: true })],
    {},
    'failed failed',
  ],
  [
    'an unserved dependency, then a baseline arm',
    [unserved(), pass({ arm: 'baseline' })],
    {},
    'failed failed',
  ],
  ['an unserved dependency, then a harness error', [unserved(), record('harness')], {}, 'failed failed'],
  [
    'an unserved dependency, then a pass on another system',
    [unserved(), pass({ os: 'darwin' })],
    {},
    'partial flaky',
  ],
  ['an unserved dependency, then a wait for review', [unserved(), record('manual')], {}, 'partial manual'],
  [
    'an unserved dependency beside another error',
    [unserved({ findings: [NOT_SERVED, error('x')] }), pass()],
    {},
    'partial flaky',
  ],
  [
    'an unserved dependency beside errors that were cut',
    [unserved({ errors: 2 }), pass()],
    {},
    'partial flaky',
  ],
  [
    'an unserved dependency beside a failed check',
    [unserved({ checks: [{ ok: false }] }), pass()],
    {},
    'partial flaky',
  ],
  ['a pass on a stale build', [pass()], { staleBuilds: { tree: 'old' } }, 'unverified stale'],
  [
    'a pass beside a stale build',
    [pass({ host: { with: ['core'] } })],
    { staleBuilds: { core: 'old' } },
    'unverified stale',
  ],
  ['a failure on a stale build', [fail()], { staleBuilds: { tree: 'old' } }, 'failed failed'],
];

for (const [name, results, options, expected] of TABLE) {
  const [{ status, reason }] = gate(results, options).claims;
  t.equal(`${status} ${reason.split(':')[0]}`, expected, name);
}

t.test('a superseded failure stays in the history, and the claim no longer cites it', async (t) => {
  const [before, after] = [unserved(), pass()];
  const { ok, claims, history } = gate([before, after]);
  t.strictSame([ok, claims[0].records], [true, [after.id]]);
  t.strictSame(history, [{ id: 'c/one', host: 'tree', why: 'superseded', record: before.id, ...on(10) }]);
});

t.test('a flaky claim says what to do next', async (t) => {
  const reasonOf = (...results) => gate(results).claims[0].reason;
  t.match(
    reasonOf(fail({ findings: [error('boom')] }), pass()),
    /one failed: boom\. More runs will not clear.*min_pass/,
  );
  t.match(reasonOf(pass(on('01')), unserved()), /Once it does, run again/);
});

const positive = claim({ layer: 'behavior', family: 'c' });
const negative = { ...positive, id: 'c/two', case: 'two', kind: 'negative', os: ['darwin'] };

t.test('only a result that counts completes a pair', async (t) => {
  const options = { claims: [positive, negative], require: { layers: [], os: ['linux'], node: [20] } };
  const opens = (word, more) =>
    gate([pass({ of: positive }), record(word, { of: negative, os: 'darwin', ...more })], options).ok;
  t.equal(opens('pass'), true);
  t.equal(opens('fail', { trusted: false }), false);
  t.equal(opens('pass', { trusted: false }), false);
  t.equal(opens('pass', { retired: true }), false);
  t.equal(opens('fail', { arm: 'baseline' }), false);
  t.equal(opens('fail', { node: '22.0.0' }), false);
});

t.test('adding records', async (t) => {
  const often = (usual, ...others) =>
    fc.oneof({ weight: 4, arbitrary: fc.constant(usual) }, fc.constantFrom(...others));
  const recordOf = (words, fixed) =>
    fc
      .tuple(
        words,
        fc.record({
          of: fc.constantFrom(positive, negative),
          os: fc.constantFrom('linux', 'darwin'),
          node: often('20.1.0', '22.0.0'),
          date: often(on(30).date, on('01').date, FUTURE.date),
          arm: often(undefined, 'baseline'),
          retired: often(false, true),
          findings: often([], [NOT_SERVED]),
        }),
      )
      .map(([word, more]) => record(word, { ...more, ...fixed }));
  const anyWord = often('pass', 'fail', 'harness', 'manual');
  const setting = fc.record({
    claims: fc.constantFrom(
      [positive, negative],
      [positive, { ...negative, os: undefined, lacks_model: true }],
    ),
    require: fc.record(
      {
        layers: fc.constant([]),
        os: fc.constant(['linux']),
        node: fc.constant([20]),
        max_age: fc.constant('7d'),
      },
      { requiredKeys: ['layers'] },
    ),
  });
  const check = (added, holds) => {
    const lists = [recordOf(anyWord), added].map((each) => fc.array(each, { maxLength: 3 }));
    const property = fc.property(setting, ...lists, (options, base, more) =>
      holds(gate(base, options), gate([...base, ...more], options)),
    );
    return fc.check(property, { seed: 1, numRuns: 1500 }).counterexample;
  };
  const untrusted = recordOf(anyWord, { trusted: false });
  const statusesOf = ({ claims }) => claims.map(({ status, blocks }) => `${status} ${blocks}`).join();
  t.equal(
    check(fc.oneof(untrusted, recordOf(fc.constant('fail'))), (before, after) => before.ok || !after.ok),
    null,
    'that are untrusted or failing never opens a shut gate',
  );
  t.equal(
    check(untrusted, (before, after) => statusesOf(before) === statusesOf(after)),
    null,
    'that are untrusted changes no status',
  );
});

t.test('with no config and no case files, a failure of a case on these bytes shuts the gate', async (t) => {
  const builtIn = claim({ id: 'package/files', case: 'files' });
  const opens = (result, noCasesIn = '/elsewhere') =>
    gate([pass({ of: builtIn }), result], { claims: [builtIn], noCasesIn }).ok;
  t.equal(opens(fail()), false);
  t.equal(opens(pass()), true);
  t.equal(opens(fail({ arm: 'baseline' })), true);
  t.equal(opens(fail({ release: { digest: 'other' } })), true);
});

t.test('so does the failure of a built-in case on the terms of a config', async (t) => {
  const builtIn = claim({ id: 'package/files', case: 'files' });
  const strict = { of: { ...builtIn, case: 'strict' } };
  function opens(results, configured) {
    const plans = results.map(({ predicate }) => ({ id: predicate.run, predicate: { configured } }));
    return gate([...results, pass({ of: builtIn })], { claims: [builtIn], noCasesIn: '/elsewhere', plans })
      .ok;
  }
  t.equal(opens([fail(strict)], true), false);
  t.equal(opens([fail({ of: { ...builtIn, host: 'pnpm', setup: 'pnpm' } })], true), false);
  t.equal(opens([fail(strict), pass({ of: builtIn })], true), true, 'unless a later config passed');
  t.equal(opens([fail(strict)]), true, 'and not on the terms of a flag or an older proofledger');
});

t.test('a new version does not hide a failing case that was removed or edited', async (t) => {
  const at = (version, of, more) => ({ of: claim(of), release: { version, digest: version }, ...more });
  const [gone, old] = [{ id: 'c/gone' }, { case: 'old' }];
  const listed = (...results) =>
    gate([...results, pass()]).history.map(({ id, why, version }) => `${id} ${why} ${version}`);
  t.strictSame(listed(fail(at('0.1.0', gone)), pass(at('0.9.0'))), ['c/gone case-removed 0.1.0']);
  t.strictSame(listed(pass(at('0.9.0', old)), fail(at('0.10.0', old))), ['c/one case-edited 0.10.0']);
  t.strictSame(
    listed(fail(at('0.9.0', gone)), pass(at('0.9.0', gone))),
    ['c/gone case-removed 0.9.0'],
    'flaky',
  );
  t.strictSame(
    listed(fail(at('0.9.0', { host: 'pnpm' }))),
    ['c/one case-removed 0.9.0'],
    'its host was dropped',
  );
  t.strictSame(listed(fail(at('0.9.0'))), [], 'the release was fixed');
  t.strictSame(
    listed(fail(at('0.1.0', gone)), pass(at('0.9.0', gone))),
    [],
    'it passed before it was removed',
  );
  t.strictSame(listed(fail(at('0.1.0', old)), pass(at('0.9.0', gone))), [], 'it was edited long ago');
  t.strictSame(listed(fail(at('2.0.0', gone))), [], 'a later version');
  t.strictSame(listed(fail(at('0.9.0', gone, { arm: 'baseline' }))), [], 'a baseline arm');
});
