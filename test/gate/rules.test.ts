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

/** A version's file has only what it decides otherwise than the one before, and its own new inputs. */
const stored = new Map();

for (const rules of RULES) {
  t.test(`version ${rules.version}`, async (t) => {
    const lines = readFileSync(join(PRODUCT_ROOT, `test/fixtures/rules/v${rules.version}.jsonl`), 'utf8');
    for (const each of lines
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)))
      stored.set(each.name, each);
    for (const { name, input, decided } of stored.values())
      t.strictSame(decisionsOf(rules.assess(revive(input))), decided, name);
  });
}
