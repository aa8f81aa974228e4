import t from 'tap';
import { observeChanges } from '../../../src/ecosystems/compare/findings.js';
import { internalNamesOf } from '../../../src/ecosystems/compare/internal-names.js';
import { bumpedTo, releasesBelow } from '../../../src/ecosystems/compare/versions.js';
import { treeOf } from '../../support/trees.js';

const GONE = { kind: 'export', what: 'The export `a` of demo is gone', usage: "require('demo').a()" };

function observe(from, to, changes) {
  const previous = { name: 'demo', version: from };
  return observeChanges(
    { breaks: [], added: [], untested: [], ...changes },
    { previous },
    bumpedTo(from, to),
  );
}

t.test('a break is an error unless the version allows it', async (t) => {
  for (const [from, to, severity] of [
    ['1.2.3', '1.2.4', 'error'],
    ['1.2.3', '1.3.0', 'error'],
    ['0.2.3', '0.2.4', 'error'],
    ['1.2.3', '1.2.4+build.5', 'error'],
    [null, null, 'error'],
    ['1.2.3', '2.0.0', 'warning'],
    ['0.2.3', '0.3.0', 'warning'],
    ['0.2.3', '1.0.0', 'warning'],
    ['0.0.3', '0.0.4', 'warning'],
    ['1.2.3', '1.2.4-beta.1', 'warning'],
    ['1.2.3', '1.2.3', 'warning'],
    ['1.2.3', '0.0.0-development', 'warning'],
    ['1.2.3', null, 'warning'],
  ]) {
    t.equal(observe(from, to, { breaks: [GONE] }).findings[0].severity, severity, `${from} to ${to}`);
  }
  t.equal(observe('1.2.3', '1.2.4', { breaks: [{ ...GONE, doubt: 'x' }] }).findings[0].severity, 'warning');
});

t.test('it says which bump the changes need', async (t) => {
  const needs = (from, changes) => observe(from, from, changes).comparison.needs;
  const changes = [{ breaks: [GONE] }, { added: ['x'] }, { breaks: [{ ...GONE, doubt: 'x' }] }, {}];
  t.strictSame(
    changes.map((each) => needs('1.2.3', each)),
    ['major', 'minor', 'patch', 'patch'],
  );
  t.strictSame(
    changes.map((each) => needs('0.2.3', each)),
    ['minor', 'patch', 'patch', 'patch'],
  );
  t.equal(needs('0.0.3', changes[0]), 'patch');
  t.equal(
    observe('1.2.3', '1.2.3', { breaks: [GONE] }).findings[0].fix,
    'The version has not been bumped yet. This change needs a new major version, 2.0.0.',
  );
});

t.test('hundreds of breaks make few findings, and all are in the evidence', async (t) => {
  const breaks = Array.from({ length: 300 }, (_, index) => ({ ...GONE, what: `Number ${index} is gone` }));
  const { findings, comparison, attachments } = observe('1.0.0', '1.0.1', { breaks });
  t.equal(findings.length, 11);
  t.ok(findings.every(({ message, severity }) => message.includes('demo@1.0.0') && severity === 'error'));
  t.equal(comparison.breaks.at(-1), 'and 260 more');
  t.equal(JSON.parse(attachments.changes).breaks.length, 300);
});

t.test('the previous version is the highest below, prereleases aside', async (t) => {
  const versions = ['1.9.0', '1.10.0', '1.10.1-rc.1', '2.0.0', 'latest', '1.10.1'];
  t.strictSame(releasesBelow(versions, '1.10.1'), ['1.10.0', '1.9.0']);
  t.strictSame(releasesBelow(versions, '2.0.0-beta.1'), ['1.10.1', '1.10.0', '1.9.0']);
});

t.test('a name is internal by its spelling, or by its doc comment', async (t) => {
  const declarations = [
    '/** @internal */ export declare function helper(): void;',
    '/** Parses. */ export declare function parse(): void;',
    'export declare class A { /** @private */ parse(): void }',
  ];
  const isInternal = internalNamesOf(treeOf(t, { 'index.d.ts': declarations.join('\n') }));
  const internal = ['_cache', 'unstable_batch', 'experimentalRun', '__INTERNALS__', 'internals', 'helper'];
  const open = ['_', 'privateKey', 'isPrivate', 'international', 'parse'];
  t.strictSame([...internal, ...open].filter(isInternal), internal);
});
