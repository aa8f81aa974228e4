// An export is audited by the version of the gate's rules that it names.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../../src/core/product.js';
import { CURRENT_RULES, RULES } from '../../../src/gate/rules.js';
import { audit, merge, replay } from '../../../src/index.js';
import { resolveTrust } from '../../../src/ledger/signing/trust.js';
import { auditExport } from '../../../src/publish/export/audit.js';
import { renderExportAudit } from '../../../src/publish/report/terminal/audit-export.js';
import {
  answersOf,
  BUNDLE,
  codesOf,
  copyOf,
  publisher,
  signAgain,
  statementIn,
} from '../../support/exports.js';
import { freshHome } from '../../support/ledgers.js';
import { tempFolder } from '../../support/world.js';

freshHome(t);
const PLAIN = new Proxy({}, { get: () => String });
const stricter = {
  version: CURRENT_RULES.version + 1,
  assess: (input) =>
    CURRENT_RULES.assess({ ...input, claims: input.claims.map((claim) => ({ ...claim, trials: 9 })) }),
};
const OLD_EXPORTS = {
  'results/0.1.0': JSON.parse(readFileSync(join(PRODUCT_ROOT, 'results/signers.json'), 'utf8'))['0.1.0'],
  'test/fixtures/v1/export': 'test/fixtures/v1/owner.pub',
};

for (const [name, key] of Object.entries(OLD_EXPORTS)) {
  t.test(`${name} still audits once the rules are stricter`, async (t) => {
    const source = { dir: join(PRODUCT_ROOT, name), shownAs: name };
    const options = { trust: await resolveTrust({ keys: [key], dir: PRODUCT_ROOT }), scratch: tempFolder(t) };
    const today = await auditExport(source, options);
    t.hasStrict(today.export, { rules: 1, current_rules: null });

    const later = await auditExport(source, { ...options, knownRules: [...RULES, stricter] });
    t.strictSame(answersOf(later), { ok: true, intact: true, trusted: true, supported: true });
    t.strictSame(later.claims, today.claims);
    t.hasStrict(later.export.current_rules, { version: stricter.version, ok: false });
    const text = renderExportAudit(later, PLAIN).join('\n');
    t.match(text, /the gate would be closed/);
    t.match(text, /on tree would be unverified \(missing: it needs 9 trials, and has 1\)/);
  });
}

t.test('a version that is not known', async (t) => {
  const user = await publisher(t);
  const original = await user.exportTo('proof');
  t.equal(statementIn(original).predicate.proofledger.rules, CURRENT_RULES.version);

  const source = copyOf(t, original);
  signAgain(source, user.signer, (basis, predicate) => {
    Object.assign(basis, { rules: 99, statuses: { 'c/one on tree': 'quarantined' }, pinned: undefined });
    basis.policy.require.moon = 'full';
    predicate.result = 'DEFERRED';
  });
  const bundle = JSON.parse(readFileSync(join(source, BUNDLE), 'utf8'));
  writeFileSync(join(source, BUNDLE), JSON.stringify({ ...bundle, timestamps: [] }, null, 2));
  symlinkSync('subject.tgz', join(source, 'latest.tgz'));

  const { code, stdout, stderr } = await user.cli(['audit', source]);
  t.equal(code, 2);
  t.match(stderr, /version 99 .*upgrade/s);
  t.notMatch(stdout + stderr, /damage/);
  const cwd = tempFolder(t);
  await t.rejects(replay({ cwd, source }), { code: /^rules-unknown$/ });
  await t.rejects(merge({ cwd, sources: [source] }), { code: /^rules-unknown$/ });

  const edited = copyOf(t, original);
  const signed = JSON.parse(readFileSync(join(edited, BUNDLE), 'utf8'));
  signed.dsseEnvelope.payload = bundle.dsseEnvelope.payload;
  writeFileSync(join(edited, BUNDLE), `${JSON.stringify(signed)}\n`);
  t.strictSame(
    codesOf(await audit({ cwd, source: edited })),
    ['statement-invalid'],
    'unless it was not signed',
  );
});
