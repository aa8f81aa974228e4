// proofledger's own published evidence, audited as a stranger would.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { PRODUCT_ROOT } from '../src/core/product.js';
import { storedText } from './support/releases.js';
import { world } from './support/world.js';

const results = join(PRODUCT_ROOT, 'results');
const signers = JSON.parse(readFileSync(join(results, 'signers.json'), 'utf8'));
const versions = readdirSync(results).filter((name) => name !== 'signers.json');
t.ok(versions.length > 0);

for (const version of versions) {
  t.test(version, async (t) => {
    const { json } = await world(t).cli([
      'audit',
      join(results, version),
      '--trust',
      signers[version],
      '--json',
    ]);
    t.hasStrict(json, {
      intact: true,
      trusted: true,
      supported: true,
      subject: { name: 'proofledger', version },
    });
    t.notMatch(
      storedText(join(results, version, 'ledger')),
      /PRIVATE KEY|"resolved": "http|\/tmp\/proofledger-/,
    );
  });
}
