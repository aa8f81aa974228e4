import globals from 'globals';
import { wantedNetwork } from '../../../../run/workspace/no-network.js';
import { entriesOf } from '../../read/entries.js';
import { packageOf } from '../../read/files.js';
import type { Failure } from '../probe/failure.js';
import type { Installed } from '../probe/inside.js';
import { isAlias, isInOtherBuild, isTypeName, resolvesInBundlers, whereItMayWork } from './elsewhere.js';
import type { Import } from './imports.js';
import { announcesError, isDisowned, isPlaceholder } from './intent.js';
import { aroseIn, isImportMismatch, misuseOf, positionIn } from './misuse.js';
import type { Run } from './run.js';

/** How an example went wrong. */
export interface Fault {
  kind: 'import' | 'throw';
  /** The README's line. */
  line: number;
  error: string;
  /** The exported name that is missing. */
  name?: string;
  /** Set when what it calls is exported, and only an earlier block's way of importing does not fit the call. */
  isImportMismatch?: boolean;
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
const NO_FILE = /^(ENOENT|EISDIR|ENOTDIR)$/;
const DENIED = /^(EROFS|EACCES|EPERM|ERR_ACCESS_DENIED|ERR_DLOPEN_DISABLED)$/;
const NOT_ALLOWED = 'needs more than the sandbox allows';

export function assessRun(installed: Installed, run: Run): Verdict {
  const verdict = assessImports(installed, run) ?? assessCode(installed, run);
  if (verdict.fault === undefined || verdict.skipReason !== undefined) return verdict;
  if (isDisowned(run.example, installed.subject.release))
    return { ...verdict, skipReason: 'shown as wrong, or as belonging to another version' };
  return verdict;
}

function assessImports(
  installed: Installed,
  { example, missing, unloadable, threw, wants }: Run,
): Verdict | undefined {
  const isOwn = ({ specifier }: { specifier: string }): boolean =>
    packageOf(specifier) === installed.subject.release.name;
  const verdicts = [
    ...missing.filter(isOwn).map((each) => assessMissingName(installed, each, wants.includes('files'))),
    ...unloadable.filter(isOwn).flatMap(({ specifier, failure }) => {
      const imported = example.imports.find((each) => each.specifier === specifier);
      if (imported === undefined && threw === undefined) return [];
      return assessUnloadable(
        installed,
        imported ?? { way: 'require', specifier, line: example.line },
        failure,
      );
    }),
  ];
  return verdicts.find(({ skipReason }) => skipReason === undefined) ?? verdicts[0];
}

function assessMissingName(
  installed: Installed,
  { way, specifier, name = '', line }: Import,
  lackedFile: boolean,
): Verdict {
  const error = `${specifier} has no ${name === 'default' ? 'default export' : `export named ${name}`}`;
  const fault: Fault = { kind: 'import', line, error, name };
  if (isPlaceholder(name)) return { fault, skipReason: 'pseudo-code' };
  // A CommonJS module can export whatever it reads from the user's config.
  if (way === 'require' && lackedFile) return { fault, skipReason: 'needs files' };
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
  if (DENIED.test(failure?.code ?? '')) return { skipReason: NOT_ALLOWED };
  const subpath = subpathOf(specifier);
  const faultOf = (error: string): Fault => ({ kind: 'import', line, error });
  const ways = entriesOf(installed.manifest, installed.subject)
    .filter((each) => each.subpath === subpath)
    .map((each) => each.way);
  if (way === 'require' && ways.join() === 'import' && IMPORT_ONLY.test(failure?.code ?? ''))
    return { fault: faultOf(`${specifier} is offered to import, but not to require`) };
  const fault = faultOf(`${specifier} does not load: ${describe(failure)}`);
  // With no `exports` map, a root that leads to no file is the manifest's fault, and not the README's.
  if (!NOT_FOUND.test(failure?.code ?? '') || (subpath === '.' && installed.manifest.exports === undefined))
    return { fault, skipReason: `Node cannot load ${specifier}` };
  if (isPlaceholder(subpath)) return { fault, skipReason: 'pseudo-code' };
  if (isAlias(installed, specifier)) return { fault, skipReason: 'needs a bundler' };
  if (resolvesInBundlers(installed, subpath)) return { fault, skipReason: `Node cannot load ${specifier}` };
  return { fault: faultOf(`there is no module ${specifier}`) };
}

function subpathOf(specifier: string): string {
  return `.${specifier.slice(packageOf(specifier).length)}`;
}

function assessCode(installed: Installed, run: Run): Verdict {
  const { example, threw, printed, wants } = run;
  // An example that prints an error and then exits has failed of that error.
  const failure = wants.includes('exit') ? (printed ?? threw) : (threw ?? printed);
  const lack = whatWasLacking(installed, run, failure);
  if (failure === undefined)
    return { skipReason: lack ?? (example.isCut ? 'has a syntax error' : undefined) };

  const line = positionIn(failure, example)?.line;
  const fault: Fault = { kind: 'throw', line: example.line + (line ?? 1) - 1, error: describe(failure) };
  const misuse = misuseOf(run, failure, installed.subject.release.name);
  const isAnnounced = announcesError(example, line, misuse?.name !== undefined);
  if (misuse && !isAnnounced) {
    const skipReason = whereItMayWork(installed, run, misuse);
    return { fault: { ...fault, isImportMismatch: isImportMismatch(run, misuse, failure) }, skipReason };
  }
  if (lack !== undefined) return { skipReason: lack };
  if (threw === undefined && !NO_FILE.test(failure.code)) return {};
  if (NO_FILE.test(failure.code)) return { fault: threw && fault, skipReason: 'needs files' };
  if (needsBrowser(failure)) return { fault, skipReason: 'needs a browser' };
  return { fault, skipReason: isAnnounced ? 'throws, as it says' : 'throws, for a cause that is not plain' };
}

/** What stopped an example that no release of the package could have given it. */
function whatWasLacking(
  { subject }: Installed,
  { example, started, unloadable, missing, wants }: Run,
  failure?: Failure,
): string | undefined {
  const other = [...unloadable, ...missing]
    .map(({ specifier }) => specifier)
    .find((each) => packageOf(each) !== subject.release.name);
  if (other !== undefined)
    return /^[./~#]|^@\//.test(other) ? 'needs files' : `needs the package ${packageOf(other)}`;
  if (!started) return failure ? 'not plain JavaScript' : 'not reached in time';
  if (wants.includes('network') || wantedNetwork(failure?.message ?? '')) return 'needs the network';
  if (wants.includes('exit')) return 'ends the process';
  if (failure === undefined) return undefined;
  if (DENIED.test(failure.code)) return NOT_ALLOWED;
  if (failure.name !== 'ReferenceError' || !aroseIn(failure, example)) return undefined;
  return needsBrowser(failure) ? 'needs a browser' : 'a fragment';
}

function needsBrowser({ message }: Failure): boolean {
  const name = /^(\S+) is not defined$/.exec(message)?.[1] ?? '';
  // Browsers also define everyday words, such as `name` and `event`, which in an example are the reader's variables.
  return (
    Object.hasOwn(globals.browser, name) &&
    /^(window|document|navigator|self|location|[A-Z]|\w+Storage)/.test(name)
  );
}

/** The error in one line, with no path of this machine. */
function describe(failure: Failure | undefined): string {
  const [first = ''] = (failure?.message ?? '').split('\n');
  const message = first
    .replaceAll(/(?:file:\/\/)?\/[^\s'"]*\/(?:node_modules|project-\w+)\//g, '')
    .slice(0, 200);
  return [failure?.name, message].filter(Boolean).join(': ').replace(/\.$/, '');
}
