import globals from 'globals';
import { wantedNetwork } from '../../../../run/workspace/no-network.js';
import { entriesOf } from '../../read/entries.js';
import { packageOf } from '../../read/files.js';
import type { Failure } from '../probe/failure.js';
import type { Installed } from '../probe/inside.js';
import { isInOtherBuild, isTypeName, mayNeedBrowser, resolvesInBundlers } from './elsewhere.js';
import type { Import } from './imports.js';
import { announcesError, isDisowned, isPlaceholder } from './intent.js';
import { aroseIn, misuseOf, positionIn } from './misuse.js';
import type { Run } from './run.js';

/** How an example went wrong. */
export interface Fault {
  kind: 'import' | 'throw';
  /** The README's line. */
  line: number;
  error: string;
  /** The exported name that is missing. */
  name?: string;
}

/** An example ran when neither field is set. */
export interface Verdict {
  /** Set whenever it failed in a way that the package could be to blame for. */
  fault?: Fault;
  /** Why it counts as untested. A fault with no such reason is plainly the example's use of the package. */
  skipReason?: string;
}

const NOT_FOUND = /^(ERR_)?MODULE_NOT_FOUND$|^ERR_(PACKAGE_PATH_NOT_EXPORTED|UNSUPPORTED_DIR_IMPORT)$/;
const IMPORT_ONLY = /^ERR_(PACKAGE_PATH_NOT_EXPORTED|REQUIRE_(ESM|ASYNC_MODULE))$/;
const NEEDS: readonly [RegExp, string][] = [
  [/\b(ENOENT|EISDIR|ENOTDIR)\b/, 'needs files'],
  [/\b(EROFS|EACCES|EPERM|ERR_ACCESS_DENIED|ERR_DLOPEN_DISABLED)\b/, 'needs more than the sandbox allows'],
];

export function assessRun(installed: Installed, run: Run): Verdict {
  const verdict = assessImports(installed, run) ?? assessCode(installed, run);
  if (verdict.fault && verdict.skipReason === undefined && isDisowned(run.example, installed.subject.release))
    return { ...verdict, skipReason: 'shown as wrong, or as belonging to another version' };
  return verdict;
}

function assessImports(installed: Installed, { example, missing, unloadable }: Run): Verdict | undefined {
  const isOwn = ({ specifier }: { specifier: string }): boolean =>
    packageOf(specifier) === installed.subject.release.name;
  const verdicts = [
    ...missing.filter(isOwn).map((each) => assessMissingName(installed, each)),
    ...unloadable.filter(isOwn).map(({ specifier, failure }) => {
      const imported = example.imports.find((each) => each.specifier === specifier);
      return assessUnloadable(
        installed,
        imported ?? { way: 'require', specifier, line: example.line },
        failure,
      );
    }),
  ];
  return verdicts.find(({ skipReason }) => skipReason === undefined) ?? verdicts[0];
}

function assessMissingName(installed: Installed, { specifier, name = '', line }: Import): Verdict {
  const error = `${specifier} has no ${name === 'default' ? 'default export' : `export named ${name}`}`;
  const fault: Fault = { kind: 'import', line, error, name };
  if (isPlaceholder(name)) return { fault, skipReason: 'pseudo-code' };
  if (isTypeName(installed, name)) return { fault, skipReason: 'not plain JavaScript' };
  return {
    fault,
    skipReason: isInOtherBuild(installed, subpathOf(specifier), name) ? 'needs a bundler' : undefined,
  };
}

function assessUnloadable(
  installed: Installed,
  { way, specifier, line }: Import,
  failure?: Failure,
): Verdict {
  const subpath = subpathOf(specifier);
  const faultOf = (error: string): Fault => ({ kind: 'import', line, error });
  const ways = entriesOf(installed.manifest, installed.subject)
    .filter((each) => each.subpath === subpath)
    .map((each) => each.way);
  if (way === 'require' && ways.join() === 'import' && IMPORT_ONLY.test(failure?.code ?? ''))
    return { fault: faultOf(`${specifier} is offered to import, but not to require`) };
  const fault = faultOf(`${specifier} does not load: ${describe(failure)}`);
  if (subpath === '.' || !NOT_FOUND.test(failure?.code ?? ''))
    return { fault, skipReason: `Node cannot load ${specifier}` };
  if (isPlaceholder(subpath)) return { fault, skipReason: 'pseudo-code' };
  if (resolvesInBundlers(installed, subpath)) return { fault, skipReason: `Node cannot load ${specifier}` };
  return { fault: faultOf(`there is no module ${specifier}`) };
}

function subpathOf(specifier: string): string {
  return `.${specifier.slice(packageOf(specifier).length)}`;
}

function assessCode(installed: Installed, run: Run): Verdict {
  const { example, threw, printed, wants } = run;
  const failure = threw ?? printed;
  const position = failure && positionIn(failure, example);
  const line = example.line + (position?.line ?? 1) - 1;
  const fault: Fault | undefined = failure && { kind: 'throw', line, error: describe(failure) };
  const misuse = failure && misuseOf(run, failure, installed.subject.release.name);
  const isAnnounced = announcesError(example, position?.line);
  if (misuse && !isAnnounced) {
    if (run.differsInBundlers) return { fault, skipReason: 'needs a bundler' };
    return misuse.name && mayNeedBrowser(installed, misuse.name)
      ? { fault, skipReason: 'needs a browser' }
      : { fault };
  }

  const other = [...run.unloadable, ...run.missing][0]?.specifier;
  if (other !== undefined)
    return {
      skipReason: /^[./~#]|^@\//.test(other) ? 'needs files' : `needs the package ${packageOf(other)}`,
    };
  if (!run.started) return { skipReason: threw ? 'not plain JavaScript' : 'not reached in time' };
  if (wants.includes('network') || wantedNetwork(failure?.message ?? ''))
    return { skipReason: 'needs the network' };
  if (wants.includes('exit')) return { skipReason: 'ends the process' };
  if (failure === undefined) return example.isCut ? { skipReason: 'has a syntax error' } : {};

  const need = NEEDS.find(([pattern]) => pattern.test(`${failure.code} ${failure.message}`))?.[1];
  if (need !== undefined && !need.endsWith('files')) return { skipReason: need };
  const global = /^(\S+) is not defined$/.exec(failure.message)?.[1];
  const isBrowsers =
    global !== undefined &&
    global in globals.browser &&
    /^(window|document|navigator|self|location|[A-Z]|\w+Storage)/.test(global);
  if (global !== undefined && aroseIn(failure, example))
    return { skipReason: isBrowsers ? 'needs a browser' : 'a fragment' };
  if (need !== undefined || isBrowsers) return { fault, skipReason: need ?? 'needs a browser' };
  if (threw === undefined) return {};
  return { fault, skipReason: isAnnounced ? 'throws, as it says' : 'throws, for a cause that is not plain' };
}

/** The error in one line, with no path of this machine. */
function describe(failure: Failure | undefined): string {
  const [first = ''] = (failure?.message ?? '').split('\n');
  const message = first
    .replaceAll(/(?:file:\/\/)?\/[^\s'"]*\/(?:node_modules|project-\w+)\//g, '')
    .slice(0, 200);
  return [failure?.name, message].filter(Boolean).join(': ').replace(/\.$/, '');
}
