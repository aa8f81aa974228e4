import { textsOf } from '../../../../core/json.js';
import { readShipped } from '../../../../subject/locate.js';
import {
  hasBrowserField,
  isBundlerOnly,
  isCompilerHelper,
  isOptionalPeer,
  promisesNode,
} from '../../read/audience.js';
import type { Entry } from '../../read/entries.js';
import { findFile, isDeclaredEsm, tidyPath } from '../../read/files.js';
import { binsOf } from '../../read/manifest.js';
import type { Load } from './load.js';
import { isPackagingFault, isRequireOfEsm, type Diagnosis } from '../probe/diagnose.js';
import { otherPlatform } from '../probe/engines.js';
import type { Installed } from '../probe/inside.js';
import { asksForSetting, SKIP_REASONS } from '../probe/load-finding.js';

/** These conditions only pick another build of the same code, so they do not explain why an entry throws. */
const BUILD_VARIANT = /^(browser|development|production|umd|script|module-sync|es\w*)$|source|src/;
const NAMES_OTHER_SETTING =
  /browser|worker|client|deno|bun|edge|native|electron|web|register|loader|setup|runtime|internal|test|cli|bin/i;
const EXPLAINS_ITS_USE =
  /\b(only|must|should|requires?|instead|no longer|deprecated|removed|not (supported|meant|intended|allowed|available))\b/i;
const UMD_WRAPPER = /^[^]{0,2000}?module\.exports\s*=[^]{0,1000}?\}\)?\((self|window),/;
const USES_BROWSER =
  /(?<![\w.$])((window|document|navigator|location|self|\w+Storage)\.\w|(HTML\w*Element|XMLHttpRequest|Worker|\w+Observer|\w*AudioContext|requestAnimationFrame)\b)/;
const IMPORT_FOR_EFFECT = /^(?:require|import)[ (]['"](\.[^'"]*)['"]\)?;?$/gm;

/** Why this failure in a plain Node project does not show that the entry is broken. Undefined when it does. */
export function skipReasonFor(installed: Installed, load: Load, failed: Diagnosis): string | undefined {
  const { manifest, subject } = installed;
  const { entry } = load;
  const { cause, absent = '', owner = '' } = failed;
  const platform = otherPlatform(installed);
  if (cause === 'sandbox') return SKIP_REASONS.sandbox;
  if (cause === 'missing-package') {
    const isOwnMistake =
      isCompilerHelper(absent) && owner === subject.release.name && entry.rank !== 'exposed';
    if (isOptionalPeer(manifest, absent)) return SKIP_REASONS.package(absent);
    if (entry.rank !== 'root' && !isOwnMistake) return SKIP_REASONS.undeclared(absent);
  }
  if (entry.rank === 'exposed') return 'a catch-all pattern exposes it, and it does not load by itself';
  if (platform !== undefined) return `it is written for ${platform}`;
  if (cause === 'needs-bundler' || isBuildForBundlers(installed, load, failed)) return 'it needs a bundler';
  if (cause === 'other-runtime') {
    const isForNode =
      entry.rank === 'root' &&
      (promisesNode(manifest, entry) || failsOnlyInWrapper(installed, entry, failed));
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
    ? SKIP_REASONS.program
    : skipReasonForThrow(load, failed);
}

/** Whether this is a UMD build that would run on Node if its wrapper did not name `self` or `window`. */
function failsOnlyInWrapper({ manifest, subject }: Installed, { path }: Entry, failed: Diagnosis): boolean {
  if (failed.place.path !== path || hasBrowserField(manifest) || manifest.peerDependencies) return false;
  const source = readShipped(subject, path)?.toString() ?? '';
  const wrapper = UMD_WRAPPER.exec(source);
  return (
    wrapper !== null && wrapper[1] === failed.absent && !USES_BROWSER.test(source.slice(wrapper[0].length))
  );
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

function skipReasonForThrow({ entry, shared }: Load, failed: Diagnosis): string | undefined {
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
