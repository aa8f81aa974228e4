import type { FixtureFile, Work } from '../../core/generated/types.js';
import { mapTexts } from '../../core/json.js';

/**
 * The work as a plan stores it: verbatim, so that it can be run again, unless a passed secret is written in it.
 * A case that had one masked no longer has its digest, and so cannot be replayed.
 */
export function storedWork(work: Work, mask: (text: string) => string): string {
  const claims = work.claims.map((claim) => ({ ...claim, untested: claim.untested.map(mask) }));
  const fixtures = Object.entries(work.fixtures).map(([digest, files]) => [
    digest,
    files.map((file) => maskFile(file, mask)),
  ]);
  return JSON.stringify({
    claims,
    cases: mapTexts(work.cases, mask),
    setups: mapTexts(work.setups, mask),
    fixtures: Object.fromEntries(fixtures) as Work['fixtures'],
  });
}

function maskFile(file: FixtureFile, mask: (text: string) => string): FixtureFile {
  if (file.base64 === undefined) return file;
  const text = Buffer.from(file.base64, 'base64').toString();
  const masked = mask(text);
  return masked === text ? file : { ...file, base64: Buffer.from(masked).toString('base64') };
}
