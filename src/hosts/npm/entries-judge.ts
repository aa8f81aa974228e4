import { errorIf } from '../../core/wording.js';
import { readShipped } from '../../subject/locate.js';
import {
  isBundlerOnly,
  isCompilerHelper,
  isOptionalPeer,
  nodeRange,
  platformOf,
  promisesNode,
  speaksOfBrowsers,
} from '../../subject/npm-audience.js';
import type { Entry } from '../../subject/npm-entries.js';
import { findFile, isDeclaredEsm, tidyPath } from '../../subject/npm-files.js';
import { binsOf, textsOf } from '../../subject/npm-manifest.js';
import type { Load } from './entries-load.js';
import { isPackagingFault, isRequireOfEsm, type Diagnosis } from './probe/diagnose.js';
import { specifierOf, type Installed } from './probe/inside.js';
import { asksForSetting, loadFinding, newerNodeFinding, type Verdict } from './probe/load-finding.js';
import { finding } from './wording.js';

/** Conditions that pick another build of the same code, and so give no reason for this one to throw. */
const BUILD_VARIANT = /^(browser|development|production|umd|script|module-sync|es\w*)$|source|src/;
const NAMES_OTHER_SETTING =
  /browser|worker|client|deno|bun|edge|native|electron|web|register|loader|setup|runtime|internal|test|cli|bin/i;
const EXPLAINS_ITS_USE =
  /\b(only|must|should|requires?|instead|no longer|deprecated|removed|not (supported|meant|intended|allowed|available))\b/i;
/** The test with which a UMD build looks for CommonJS. */
const SETS_COMMONJS_EXPORTS = /typeof (exports|module)\b[^]{0,200}(module\.exports\s*=|\(exports\b)/;
const HANDS_ON_OWN_FILE = /^module\.exports = require\(\s*['"]\.[^'"]+['"]\s*\);?$/m;
const IMPORT_FOR_EFFECT = /^(?:require|import)[ (]['"](\.[^'"]*)['"]\)?;?$/gm;
const RUNS_PROGRAM = 'loading it runs a program';

/** Draws the line between a broken entry and one that is not for a plain Node project. */
export function judgeEntry(installed: Installed, load: Load): Verdict {
  const { entry, failed, failedOnOldest, ended } = load;
  const what = `${entry.way}("${specifierOf(installed, entry.subpath)}")`;
  if (load.notReached) return { excuse: 'not reached within the limits on time and processes' };
  if (ended) return judgeEnded(installed, what, load, ended);
  if (failed) {
    // Where `require` does take an ES module, the same mistake shows only as a TypeError further on.
    const cause =
      failed.cause === 'throws' && failedOnOldest && isRequireOfEsm(failedOnOldest) && !failed.deliberate
        ? failedOnOldest
        : failed;
    const excuse = excuseFor(installed, load, failed);
    // A package whose root does not load here is worth a word even when that is by design.
    const isWorthAWord = excuse === undefined || entry.rank === 'root';
    return {
      excuse,
      finding: isWorthAWord ? loadFinding(installed, what, cause, excuse === undefined) : undefined,
    };
  }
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

function judgeEnded(
  { manifest, subject }: Installed,
  what: string,
  { entry }: Load,
  ended: NonNullable<Load['ended']>,
): Verdict {
  if (entry.rank !== 'root' || binsOf(manifest, subject).size > 0) return { excuse: RUNS_PROGRAM };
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

function excuseFor(installed: Installed, load: Load, failed: Diagnosis): string | undefined {
  const { manifest, subject } = installed;
  const { entry } = load;
  const { cause, absent = '', owner = '' } = failed;
  const platform = platformOf(manifest);
  if (cause === 'sandbox') return "it needs the network, a project's files, or to write to its own folder";
  if (cause === 'missing-package') {
    const isOwnSlip = isCompilerHelper(absent) && owner === subject.release.name && entry.rank !== 'exposed';
    const isUsersToBring = isOptionalPeer(manifest, absent) || (entry.rank !== 'root' && !isOwnSlip);
    if (isUsersToBring) return `it needs ${absent}, which \`with\` can install`;
  }
  if (entry.rank === 'exposed') return 'a catch-all pattern exposes it, and it does not load by itself';
  if (platform !== undefined) return `it is written for ${platform}`;
  if (cause === 'needs-bundler' || isBuildForBundlers(installed, load, failed)) return 'it needs a bundler';
  if (cause === 'other-runtime') {
    const isForNode = entry.rank === 'root' && promisesNode(manifest, entry);
    return isForNode ? undefined : `it needs another runtime${absent && ` (${absent})`}`;
  }
  if (
    owner !== subject.release.name &&
    textsOf(manifest.peerDependencies).has(owner) &&
    cause !== 'missing-export'
  ) {
    return `its peer ${owner} does not load by itself`;
  }
  if (isPackagingFault(failed)) return undefined;
  if (entry.path.endsWith('.json')) return 'it is not strict JSON, as a config for another tool need not be';
  return failed.deliberate && isRunByCommand(installed, entry)
    ? RUNS_PROGRAM
    : excuseForThrowing(load, failed);
}

/** Whether a command is a launcher that imports this entry for its effect, and takes nothing from it. */
function isRunByCommand({ manifest, subject }: Installed, { path }: Entry): boolean {
  return [...binsOf(manifest, subject).values()].some((command) => {
    const imports = readShipped(subject, command)?.toString().matchAll(IMPORT_FOR_EFFECT) ?? [];
    return [...imports].some(
      ([, specifier = '']) => findFile(subject, tidyPath(command, '..', specifier)) === path,
    );
  });
}

/** ES syntax in files that are not declared so, with imports that only a bundler resolves. */
function isBuildForBundlers(
  { manifest, subject }: Installed,
  { entry, failedOnOldest }: Load,
  { cause }: Diagnosis,
): boolean {
  const isUndeclaredEsm =
    failedOnOldest?.cause === 'module-format' &&
    !isRequireOfEsm(failedOnOldest) &&
    !isDeclaredEsm(subject, entry.path);
  return isUndeclaredEsm && cause !== 'missing-package' && (isBundlerOnly(manifest) || entry.rank !== 'root');
}

function excuseForThrowing({ entry, shared }: Load, failed: Diagnosis): string | undefined {
  const condition = entry.alternatives.find((each) => !BUILD_VARIANT.test(each));
  if (condition !== undefined && failed.deliberate && failed.place.path === entry.path) {
    return `it throws on purpose without a condition such as ${condition}`;
  }
  if (asksForSetting(failed)) return 'it asks for a setting or another environment';
  if (entry.rank === 'root') return undefined;
  const isByDesign =
    NAMES_OTHER_SETTING.test(entry.subpath) || (failed.deliberate && EXPLAINS_ITS_USE.test(failed.error));
  return isByDesign || entry.pattern !== undefined || shared
    ? 'it throws outside the setting that it is for'
    : undefined;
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
