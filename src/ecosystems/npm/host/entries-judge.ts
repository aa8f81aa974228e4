import { errorIf } from '../../../core/wording.js';
import { readShipped } from '../../../subject/locate.js';
import { isBundlerOnly, nodeRange, platformOf, speaksOfBrowsers } from '../read/audience.js';
import type { Entry } from '../read/entries.js';
import { isDeclaredEsm } from '../read/files.js';
import { binsOf } from '../read/manifest.js';
import { excuseFor } from './entries-excuse.js';
import type { Load } from './entries-load.js';
import { isRequireOfEsm, type Diagnosis } from './probe/diagnose.js';
import { specifierOf, type Installed } from './probe/inside.js';
import { EXCUSES, loadFinding, newerNodeFinding, type Verdict } from './probe/load-finding.js';
import { finding } from './wording.js';

/** The test with which a UMD build looks for CommonJS. */
const SETS_COMMONJS_EXPORTS = /typeof (exports|module)\b[^]{0,200}(module\.exports\s*=|\(exports\b)/;
const HANDS_ON_OWN_FILE = /^module\.exports = require\(\s*['"]\.[^'"]+['"]\s*\);?$/m;

/** Draws the line between a broken entry and one that is not for a plain Node project. */
export function judgeEntry(installed: Installed, load: Load): Verdict {
  const { entry, failed, failedOnOldest, ended } = load;
  const what = `${entry.way}("${specifierOf(installed, entry.subpath)}")`;
  if (load.notReached) return { excuse: 'not reached within the limits on time and processes' };
  if (ended) return judgeEnded(installed, what, load, ended);
  if (failed) return judgeFailed(installed, what, load, failed);
  if (entry.rank === 'exposed') return {};
  if (
    load.isEmpty &&
    SETS_COMMONJS_EXPORTS.test(readShipped(installed.subject, entry.path)?.toString() ?? '')
  ) {
    const { path, rank } = entry;
    const met = rank === 'root' && platformOf(installed.manifest) === undefined;
    return { finding: finding('load-exports-nothing', errorIf(met), { what, path }, { path }) };
  }
  if (!failedOnOldest) return {};
  return {
    finding: newerNodeFinding(
      installed,
      what,
      failedOnOldest,
      isForOldNode(installed, entry, failedOnOldest),
    ),
  };
}

function judgeFailed(installed: Installed, what: string, load: Load, failed: Diagnosis): Verdict {
  const { entry, failedOnOldest } = load;
  const excuse = excuseFor(installed, load, failed);
  // A package whose root does not load here is worth a word even when that is by design.
  if (excuse !== undefined && entry.rank !== 'root') return { excuse };
  // Where `require` does take an ES module, the same mistake shows only as a TypeError further on.
  const isSymptom = failed.cause === 'throws' && !failed.deliberate;
  const cause = isSymptom && failedOnOldest && isRequireOfEsm(failedOnOldest) ? failedOnOldest : failed;
  return { excuse, finding: loadFinding(installed, what, cause, excuse === undefined) };
}

function judgeEnded(
  { manifest, subject }: Installed,
  what: string,
  { entry }: Load,
  ended: NonNullable<Load['ended']>,
): Verdict {
  if (entry.rank !== 'root' || binsOf(manifest, subject).size > 0) return { excuse: EXCUSES.program };
  const error = ended.timedOut
    ? 'it was still loading when time ran out'
    : `it ends the process (exit ${ended.exit ?? 'by signal'})`;
  return {
    finding: finding(
      'load-never-returns',
      errorIf(platformOf(manifest) === undefined),
      { what, error },
      { path: entry.path },
    ),
  };
}

function isForOldNode({ manifest, subject }: Installed, entry: Entry, { error }: Diagnosis): boolean {
  if (platformOf(manifest) !== undefined) return false;
  const statesRange = nodeRange(manifest) !== undefined;
  if (isRequireOfEsm({ error })) {
    // An ES module under a `require` condition, or a stub that hands one on, is for the Nodes that can take it.
    const isStub = HANDS_ON_OWN_FILE.test(readShipped(subject, entry.path)?.toString() ?? '');
    return (
      statesRange ||
      !(isDeclaredEsm(subject, entry.path) || (isStub && error.includes(`Module ${subject.release.name}/`)))
    );
  }
  if (entry.rank !== 'root' || isBundlerOnly(manifest)) return false;
  if (statesRange || entry.conditions.includes('require')) return true;
  return entry.way === 'require' && ('module' in manifest || !speaksOfBrowsers(manifest));
}
