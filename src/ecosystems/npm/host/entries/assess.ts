import { escapeRegExp } from '../../../../core/text.js';
import { errorIf } from '../../../../core/wording.js';
import { readShipped } from '../../../../subject/locate.js';
import { isBundlerOnly, nodeRange, platformOf, speaksOfBrowsers } from '../../read/audience.js';
import { entriesOf, type Entry } from '../../read/entries.js';
import { isDeclaredEsm } from '../../read/files.js';
import { binsOf } from '../../read/manifest.js';
import { skipReasonFor } from './skip.js';
import type { Load } from './load.js';
import { isRequireOfEsm, type Diagnosis } from '../probe/diagnose.js';
import { otherPlatform } from '../probe/engines.js';
import { specifierOf, type Installed } from '../probe/inside.js';
import { SKIP_REASONS, loadFinding, newerNodeFinding, type Assessment } from '../probe/load-finding.js';
import { finding } from '../wording.js';

/** The test with which a UMD build looks for CommonJS. */
const SETS_COMMONJS_EXPORTS = /typeof (exports|module)\b[^]{0,200}(module\.exports\s*=|\(exports\b)/;
const HANDS_ON_OWN_FILE = /^module\.exports = require\(\s*['"]\.[^'"]+['"]\s*\);?$/m;

/** Decides whether an entry is healthy, broken, or not meant for a plain Node project. */
export function assessEntry(installed: Installed, load: Load): Assessment {
  const { entry, failed, failedOnOldest, ended } = load;
  const what = `${entry.way}("${specifierOf(installed, entry.subpath)}")`;
  if (load.notReached) return { skipReason: 'not reached within the limits on time and processes' };
  if (ended) return assessEnded(installed, what, load, ended);
  if (failed) return assessFailed(installed, what, load, failed);
  if (entry.rank === 'exposed') return {};
  if (
    load.isEmpty &&
    SETS_COMMONJS_EXPORTS.test(readShipped(installed.subject, entry.path)?.toString() ?? '')
  ) {
    const { path, rank } = entry;
    const isError = rank === 'root' && otherPlatform(installed) === undefined;
    return { finding: finding('load-exports-nothing', errorIf(isError), { what, path }, { path }) };
  }
  if (!failedOnOldest) return {};
  const { fallback } = load;
  if (fallback !== undefined) {
    const isSkipped = skipReasonFor(installed, load, failedOnOldest) !== undefined;
    const facts = { what, error: failedOnOldest.error, range: nodeRange(installed.manifest), fallback };
    return { finding: finding('load-needs-newer-node', errorIf(!isSkipped), facts, { path: fallback }) };
  }
  const isError = isForOldNode(installed, entry, failedOnOldest);
  return { finding: newerNodeFinding(installed, what, failedOnOldest, isError) };
}

function assessFailed(installed: Installed, what: string, load: Load, failed: Diagnosis): Assessment {
  const { entry, failedOnOldest } = load;
  const skipReason = skipReasonFor(installed, load, failed);
  // A root entry that does not load gets a warning, even when that is by design.
  if (skipReason !== undefined && entry.rank !== 'root') return { skipReason };
  // A Node that can `require` an ES module shows that mistake only as a later TypeError, so report the cause.
  const isSymptom = failed.cause === 'throws' && !failed.deliberate;
  const cause = isSymptom && failedOnOldest && isRequireOfEsm(failedOnOldest) ? failedOnOldest : failed;
  return { skipReason, finding: loadFinding(installed, what, cause, skipReason === undefined) };
}

function assessEnded(
  installed: Installed,
  what: string,
  { entry }: Load,
  ended: NonNullable<Load['ended']>,
): Assessment {
  if (entry.rank !== 'root' || binsOf(installed.manifest, installed.subject).size > 0)
    return { skipReason: SKIP_REASONS.program };
  const error = ended.timedOut
    ? 'it was still loading when time ran out'
    : `it ends the process (exit ${ended.exit ?? 'by signal'})`;
  const severity = errorIf(otherPlatform(installed) === undefined);
  return { finding: finding('load-never-returns', severity, { what, error }, { path: entry.path }) };
}

function isForOldNode(installed: Installed, entry: Entry, { error }: Diagnosis): boolean {
  const { manifest } = installed;
  if (platformOf(manifest) !== undefined) return false;
  const statesRange = nodeRange(manifest) !== undefined;
  if (isRequireOfEsm({ error })) return statesRange || !isEsmOnPurpose(installed, entry, error);
  if (entry.rank !== 'root' || isBundlerOnly(manifest)) return false;
  if (statesRange || entry.conditions.includes('require')) return true;
  return entry.way === 'require' && ('module' in manifest || !speaksOfBrowsers(manifest));
}

/**
 * Some entries are meant for the Nodes that can require an ES module: one that is such a module, a stub that hands
 * one on, and a file that requires its own package by name, when that package is an ES module only.
 */
function isEsmOnPurpose({ manifest, subject }: Installed, entry: Entry, error: string): boolean {
  if (isDeclaredEsm(subject, entry.path)) return true;
  const { name } = subject.release;
  if (!error.includes(`Module ${name}/`)) return false;
  const code = readShipped(subject, entry.path)?.toString() ?? '';
  if (HANDS_ON_OWN_FILE.test(code)) return true;
  const roots = entriesOf(manifest, subject).filter(({ subpath }) => subpath === '.');
  const isEsmOnly = roots.length > 0 && roots.every(({ path }) => isDeclaredEsm(subject, path));
  return isEsmOnly && new RegExp(`require\\(['"]${escapeRegExp(name)}['"/]`).test(code);
}
