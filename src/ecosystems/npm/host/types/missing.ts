// A declaration can name something that does not exist. That is the release's fault only where no setting and no
// @types package of the consumer's would supply it.
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import globals from 'globals';
import { textsOf } from '../../../../core/json.js';
import { readShipped } from '../../../../subject/locate.js';
import { packageOf } from '../../read/files.js';
import { DECLARATION_FILE } from '../../read/manifest.js';
import type { Installed } from '../probe/inside.js';
import type { Diagnostic } from './compile.js';

/** "Cannot find name", with and without a suggestion, and the same for a namespace. */
const NO_NAME = new Set([2304, 2552, 2503, 2833]);
/** "Has no exported member" in its variants, and "is not a module". */
const NO_EXPORT = new Set([2305, 2459, 2460, 2614, 2724, 2694, 2306]);
const NO_PROPERTY = new Set([2339, 2551]);
const NO_MODULE = new Set([2307, 7016, 2834, 2835, 2591, 2580]);
/** A `/// <reference>` to a file, or to a package of types, that is not there. */
const NO_REFERENCE = new Set([2688, 6053]);

const RUNTIME_GLOBALS = new Set(Object.values(globals).flatMap((scope) => Object.keys(scope)));
/** Global types that come from @types/node, a framework, or the types of a runtime or a new web API. */
const AMBIENT =
  /^(Node(JS|Require|Module)|(NonShared|AllowShared)?Buffer|RequireResolve|WithImplicitCoercion|JSX$|React$|Express$|GeoJSON$|JQuery|Chai$|Mocha$|Cypress$|Electron$|Vi$|google$|GPU|XR|USB|HID|Serial(Port|Options)|Bluetooth|Trusted|R2|D1|KVNamespace|DurableObject|ExecutionContext$|Fetcher$|Timer$)/;
/** Packages of types that declare globals of any name, unlike @types/jquery, whose own name gives them away. */
const DECLARES_ANY_GLOBAL =
  /-(types|typings)$|^@types\/(dom-|w3c-|wicg-|web(?!pack$|idl)|.*(worker|worklet|browser)|bun|deno|emscripten|offscreen)/;

/** Whether a diagnostic says that a name or a member is missing. */
export function saysMissing({ code, text }: Diagnostic): boolean {
  return NO_EXPORT.has(code) || NO_PROPERTY.has(code) || (NO_NAME.has(code) && !isWellKnown(quotedIn(text)));
}

/** Whether what it misses cannot come from the consumer. `all` is everything that the same compile reported. */
export function isMissingForAll(
  installed: Installed,
  diagnostic: Diagnostic,
  all: readonly Diagnostic[],
): boolean {
  const { code, text } = diagnostic;
  const name = quotedIn(text);
  if (all.some((each) => NO_REFERENCE.has(each.code) && !/'node'/.test(each.text))) return false;
  if (NO_NAME.has(code)) return !mayBeGlobal(installed, name);
  if (NO_PROPERTY.has(code)) {
    // A member may be inherited from, or added by, anything that did not resolve.
    const owner = /on type '(?:typeof )?(\w+)'/.exec(text)?.[1];
    const hasGaps = all.some((each) => NO_MODULE.has(each.code) || NO_NAME.has(each.code));
    return owner !== undefined && !hasGaps && !isWellKnown(owner) && !/Constructor$|^ImportMeta/.test(owner);
  }
  const module = code === 2306 ? name : /^(?:[\w ]+ )?'"([^"]+)"/.exec(text)?.[1];
  if (all.some((each) => NO_MODULE.has(each.code) && isStarExport(installed, each))) return false;
  return module === undefined ? !mayBeGlobal(installed, name) : isFixedByRelease(installed, module);
}

/** The release chooses its own files and its dependencies. The consumer chooses peers and @types. */
function isFixedByRelease({ manifest, modules, subject }: Installed, module: string): boolean {
  if (/^[.#]/.test(module)) return true;
  const name = packageOf(module.replace(/.*node_modules\//, ''));
  if (name === subject.release.name) return true;
  const hasTypesPackage = existsSync(join(modules, '@types', name.replace(/^@(.+)\//, '$1__')));
  return textsOf(manifest.dependencies).has(name) && !name.startsWith('@types/') && !hasTypesPackage;
}

function mayBeGlobal({ manifest, subject }: Installed, name: string): boolean {
  const lettersOf = (text: string): string => text.replaceAll(/[^a-z\d]/gi, '').toLowerCase();
  const suppliers = [manifest.devDependencies, manifest.peerDependencies].flatMap((field) => [
    ...textsOf(field).keys(),
  ]);
  const supplies = (supplier: string): boolean => {
    const stem = lettersOf(supplier.replace(/^@types\//, ''));
    return supplier.startsWith('@types/') && stem !== 'node'
      ? lettersOf(name).startsWith(stem)
      : lettersOf(name) === stem;
  };
  if (isWellKnown(name) || name.includes('.')) return true;
  if (suppliers.some((each) => DECLARES_ANY_GLOBAL.test(each) || supplies(each))) return true;
  // The release may ship the global in a file that its users are told to include.
  const declaration = new RegExp(
    `\\b(interface|type|namespace|class|enum|const|var|function) ${name.replaceAll('$', '\\$')}\\b`,
  );
  return [...subject.files.keys()].some((path) => {
    const text = DECLARATION_FILE.test(path) ? (readShipped(subject, path)?.toString() ?? '') : '';
    return declaration.test(text) && (text.includes('declare global') || !/^(import|export)\b/m.test(text));
  });
}

function isWellKnown(name: string): boolean {
  return RUNTIME_GLOBALS.has(name) || AMBIENT.test(name);
}

/** `export *` from a module that did not resolve hides every name that it would have passed on. */
function isStarExport({ trialFolder }: Installed, { file, line }: Diagnostic): boolean {
  const text = readFileSync(resolve(trialFolder.dir, file), 'utf8').split('\n')[line - 1] ?? '';
  return /export\s+(type\s+)?\*\s*from|=\s*require\(/.test(text);
}

function quotedIn(text: string): string {
  return /'([^']+)'/.exec(text)?.[1] ?? '';
}
