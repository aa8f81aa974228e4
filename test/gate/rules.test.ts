// A released version of the gate's rules keeps deciding as it did.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { RULES } from '../../src/gate/rules.js';

function revive({ now, unfinished, ...input }) {
  const works = unfinished.map((work) => ({ ...work, claims: new Set(work.claims) }));
  return { ...input, now: new Date(now), unfinished: works };
}

function decisionsOf({ ok, claims, unmet, history }) {
  const inWords = ({ id, os, node, status, reason, blocks }) =>
    [id, os, node, status, reason.split(':')[0], blocks && 'blocks'].filter(Boolean).join(' ');
  return { ok, claims: claims.map(inWords), unmet: unmet.length, history: history.map(({ why }) => why) };
}

for (const rules of RULES) {
  t.test(`version ${rules.version}`, async (t) => {
    const stored = readFileSync(join(PRODUCT_ROOT, `test/fixtures/rules/v${rules.version}.jsonl`), 'utf8');
    for (const line of stored.trim().split('\n')) {
      const { name, input, decided } = JSON.parse(line);
      t.strictSame(decisionsOf(rules.assess(revive(input))), decided, name);
    }
  });
}
