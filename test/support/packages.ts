import { WORDING } from '../../src/ecosystems/npm/host/wording.js';
import { checkCoverage } from './trees.js';
import { world } from './world.js';

export const NODE_SHEBANG = '#!/usr/bin/env node\n';

/** The files of an npm package named `demo`, with these fields in its manifest. */
export function npmPackage(fields, files = { 'index.js': 'exports.a = 1;\n' }) {
  return { 'package.json': { name: 'demo', version: '1.0.0', ...fields }, ...files };
}

/**
 * Runs one built-in case on a package, through the command. `codes` are its findings', each followed by `?` when it
 * is a warning.
 */
export async function prove(t, id, files) {
  const { code, json } = await world(t, files).cli(['run', '--json', '--only', id]);
  const [{ result, reason, observed_evidence, untested_boundary }] = json.records;
  const { findings } = observed_evidence;
  const codes = findings.map((finding) => (finding.severity === 'error' ? finding.code : `${finding.code}?`));
  return { exit: code, result, reason, findings, codes, untested: untested_boundary.join('\n') };
}

/** A subtest for each row of `[title, files, codes, untested]`. */
export function proveRows(t, id, rows) {
  for (const [title, files, want, untested] of rows) {
    t.test(title, async (t) => {
      const proved = await prove(t, id, files);
      t.strictSame(proved.codes.toSorted(), want.toSorted());
      t.equal(proved.exit, want.every((code) => code.endsWith('?')) ? 0 : 1);
      if (untested) t.match(proved.untested, untested);
    });
  }
}

/** Each code of the npm host that `pattern` matches is documented, and is expected by one of the rows. */
export function checkHostCoverage(t, pattern, rows) {
  const wording = Object.fromEntries(Object.entries(WORDING).filter(([code]) => pattern.test(code)));
  const expected = rows.flatMap(([, , codes]) => codes).map((code) => code.replace('?', ''));
  t.test('coverage', async (t) => checkCoverage(t, wording, 'npm.md', expected));
}
