import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { isAbsolute, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import globals from 'globals';
import { isWithin } from '../../../../core/folders.js';
import { escapeRegExp } from '../../../../core/text.js';
import type { Place } from '../../../../core/wording.js';
import { packageOf } from '../../read/files.js';
import type { Failure } from './failure.js';
import type { Installed } from './inside.js';

/** Faults in how a release was put together. No setting and no argument makes them go away. */
const PACKAGING_FAULTS = [
  'missing-package',
  'missing-file',
  'module-format',
  'missing-export',
  'unresolved',
  'syntax',
] as const;

export type Cause =
  (typeof PACKAGING_FAULTS)[number] | 'needs-bundler' | 'other-runtime' | 'sandbox' | 'throws';

export interface Diagnosis {
  cause: Cause;
  /** The error in one line, with paths given from node_modules. */
  error: string;
  /** Whether code threw it by choice, rather than Node or the engine. */
  deliberate: boolean;
  /** Of `missing-package` and `other-runtime`: the package, or the global, that is not there. */
  absent?: string;
  /** The package in whose code it arose, where that is known. */
  owner?: string;
  /** Set when that package is the subject. */
  place: Place;
}

const FOREIGN_SCOPES = [
  'browser',
  'worker',
  'serviceworker',
  'webextensions',
  'denoBuiltin',
  'bunBuiltin',
  'react-native',
  'jest',
  'mocha',
  'jquery',
  'meteor',
  'amd',
] as const;
const FOREIGN_GLOBALS = new Set(FOREIGN_SCOPES.flatMap((scope) => Object.keys(globals[scope])));
const ABSENT_PATH = /(?:Cannot find module|ENOENT.*?) '([^']+)'/;
/** How Yarn refuses a package that its importer did not declare, or was not given. */
const UNDECLARED = /tried to access ([^\s,]+)(?:, but it isn't declared| \(a peer dependency\))/;
const BUILD_FOLDER = /^(\/(Users|home|builds|workspaces?|github)\/|[A-Z]:\\)/;
const NOT_FOR_NODE = /\.(css|scss|sass|less|svg|png|html|vue|svelte|astro|jsx|tsx|wasm)\b/;

/** Tried in order on `NAME [CODE]: MESSAGE`. */
const CAUSES: readonly [Cause, RegExp][] = [
  ['sandbox', /\b(EROFS|EAI_AGAIN|ENOTFOUND|ENETUNREACH|ECONNREFUSED|EADDRINUSE)\b|fetch failed/],
  ['other-runtime', /ERR_UNSUPPORTED_ESM_URL_SCHEME|ERR_UNKNOWN_BUILTIN_MODULE|Cannot find module '\w{2,}:/],
  ['needs-bundler', /ERR_UNKNOWN_FILE_EXTENSION(?!.*"\.?([cm]?ts)?")/],
  ['missing-export', /does not provide an export named|(Named export|Export named) '.*' not found/],
  [
    'module-format',
    /ERR_REQUIRE_(ESM|ASYNC_MODULE)|in ES module scope|outside a module|Unexpected token 'export'|await is only valid|top-level await/,
  ],
  [
    'module-format',
    /^ReferenceError.*: (require|module|exports|__dirname|__filename) is not defined|Dynamic require of/,
  ],
  [
    'unresolved',
    /ERR_(UNSUPPORTED_DIR_IMPORT|PACKAGE_|INVALID_PACKAGE_|INVALID_MODULE_SPEC|IMPORT_A|UNKNOWN_FILE_EXT|UNSUPPORTED_NODE_MODULES)/,
  ],
  // A file of the project that it runs in, such as a config, or one that it took a flag for.
  ['sandbox', /Cannot find module '(?![^']*node_modules)(\/|\w:)|Cannot find (module|package) '-/],
  ['missing-file', /Cannot find (module|package) '|ENOENT.*(open|scandir|stat) '.*node_modules/],
  // Yarn's and Deno's words for the same.
  ['missing-file', /Qualified path resolution failed|ERR_MODULE_NOT_FOUND/],
  ['syntax', /^SyntaxError(?!.*JSON)|^BuildMessage/],
];

export function isPackagingFault({ cause }: Diagnosis): boolean {
  return PACKAGING_FAULTS.some((each) => each === cause);
}

export function isRequireOfEsm({ error }: Pick<Diagnosis, 'error'>): boolean {
  return error.includes('require() of ES Module');
}

export function diagnose(installed: Installed, failure: Failure): Diagnosis {
  const { name, code, message } = failure;
  const headline = `${name}${code && ` [${code}]`}: ${message}`;
  const origin = originOf(installed, failure);
  const common = {
    error: inOneLine(installed, failure),
    deliberate: name !== '' && !/^(Type|Reference|Syntax|Range)Error$/.test(name) && code === '',
    ...origin,
  };

  const absentPackage = absentPackageIn(installed, failure);
  if (absentPackage !== undefined) return { ...common, cause: 'missing-package', absent: absentPackage };
  if (namesBuildMachine(installed, message)) return { ...common, cause: 'missing-file' };
  const cause = CAUSES.find(([, pattern]) => pattern.test(headline))?.[0];
  const isAboutStyles =
    NOT_FOR_NODE.test(failure.stack.split('\n', 1)[0] ?? '') || /Unexpected token '<'/.test(message);
  if (cause === 'syntax' && isAboutStyles) return { ...common, cause: 'needs-bundler' };
  if (cause !== undefined) return { ...common, cause };
  const global = name === 'ReferenceError' ? /^(\S+) is not defined/.exec(message)?.[1] : undefined;
  return FOREIGN_GLOBALS.has(global ?? '')
    ? { ...common, cause: 'other-runtime', absent: global }
    : { ...common, cause: 'throws' };
}

/** A bundler can bake in the folder where it ran, which no user has. */
function namesBuildMachine({ trialFolder }: Installed, message: string): boolean {
  const path = ABSENT_PATH.exec(message)?.[1];
  return path !== undefined && BUILD_FOLDER.test(path) && !isWithin(trialFolder.context.scratch, path);
}

function absentPackageIn({ modules }: Installed, { message, missed }: Failure): string | undefined {
  const undeclared = UNDECLARED.exec(message)?.[1];
  if (undeclared !== undefined) return undeclared;
  const named = /(?:Cannot|Could not) find (?:module|package) ['"]([^'"]+)['"]/.exec(message)?.[1];
  const specifiers =
    named === undefined ? missed.filter((each) => message.includes(packageOf(each))) : [named];
  return specifiers
    .filter((specifier) => !/^[.#-]|:/.test(specifier) && !isAbsolute(specifier) && !isBuiltin(specifier))
    .map(packageOf)
    .find((name) => !existsSync(join(modules, name)));
}

/** Matches the consumer's node_modules at the start of a path or of a file URL. */
function modulesPattern({ modules, trialFolder }: Installed): string {
  // A file that was not found is spelled through the workspace's link, and any other by its real path.
  const spellings = [
    modules,
    ...['node_modules', '.yarn'].map((name) => join(trialFolder.root, name)),
  ].flatMap((path) => [pathToFileURL(path).href, path]);
  // pnpm, Deno and Yarn keep each package in a folder of its own below that.
  return `(?:${spellings.map(escapeRegExp).join('|')})[/\\\\](?:(?:\\.pnpm|\\.deno|\\.bun|cache|unplugged|__virtual__)/\\S*?/node_modules/)?`;
}

/** The file that made the failed import, or else the innermost installed file on the stack. */
function originOf(installed: Installed, { message, stack }: Failure): Pick<Diagnosis, 'owner' | 'place'> {
  const file = `${modulesPattern(installed)}([^\\s:)']+)(?::(\\d+))?`;
  const importer = new RegExp(
    `(?:imported from|Require stack:\\s+-|ES Module \\S+ from|Required by: \\S+ \\(via(?! \\S+/\\))|' from) ['"]?${file}`,
  ).exec(message);
  const [, found, line] = importer ?? new RegExp(file).exec(stack.replace(message, '')) ?? [];
  if (found === undefined) return { place: {} };
  const path = found.replaceAll('\\', '/').replace(/.*\/node_modules\//, '');
  const owner = packageOf(path);
  const isOwn = owner === installed.subject.release.name;
  return {
    owner,
    place: isOwn ? { path: path.slice(owner.length + 1), line: line ? Number(line) : undefined } : {},
  };
}

function inOneLine(installed: Installed, { name, message }: Failure): string {
  const [line = ''] = message.trim().split('\n');
  const text = line
    .replaceAll(new RegExp(modulesPattern(installed), 'g'), '')
    .replace(/ (imported )?from \S+[/\\]probe[/\\]load\.cjs/, '')
    .replace(/[.\s]+$/, '');
  return `${name && `${name}: `}${text.slice(0, 300)}`;
}
