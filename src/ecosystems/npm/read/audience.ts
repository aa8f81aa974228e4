import validRange from 'semver/ranges/valid.js';
import { isObject, textsOf } from '../../../core/json.js';
import type { Entry } from './entries.js';
import type { Manifest } from './manifest.js';

/** Frameworks whose own build tool, never Node alone, loads the libraries that are written for them. */
const FRAMEWORK_PEER =
  /^(react-native|expo|electron|svelte|astro|nuxt|next|gatsby|ember-source|@angular\/core|@nativescript\/core|@docusaurus\/core)$/;
const FRAMEWORK_FIELDS = ['svelte', 'ember-addon', 'codegenConfig', 'nativescript', 'cordova'];
const OTHER_ENGINES = ['vscode', 'electron', 'atom', 'bun', 'deno'];
const BROWSER_FIELDS = ['browser', 'browserslist', 'unpkg', 'jsdelivr', 'style', 'customElements'];
const BROWSER_WORD =
  /\b(browsers?|dom|web|html\d?|css|canvas|front.?end|ui|components?|react|vue|jquery|workers?|polyfill|jest|mocha|vitest|cypress|deno|bun)\b/i;
const COMPILER_HELPER =
  /^(tslib|@babel\/runtime(-corejs\d)?|babel-runtime|@swc\/helpers|@oxc-project\/runtime|regenerator-runtime|core-js)$/;

/** The framework or runtime that a package says it is written for, when that is not plain Node. */
export function platformOf(manifest: Manifest): string | undefined {
  const engines = textsOf(manifest.engines);
  const peers = [...textsOf(manifest.peerDependencies).keys()];
  return (
    peers.find((name) => FRAMEWORK_PEER.test(name) && !isOptionalPeer(manifest, name)) ??
    FRAMEWORK_FIELDS.find((field) => manifest[field] !== undefined) ??
    OTHER_ENGINES.find((name) => engines.has(name) && (name === 'vscode' || !engines.has('node')))
  );
}

/** Whether the package's one build is addressed to bundlers, which resolve more than Node does. */
export function isBundlerOnly(manifest: Manifest): boolean {
  if (platformOf(manifest) !== undefined) return true;
  const { main, module, exports, type } = manifest;
  const hasNodeBuild =
    /"(require|node)":/.test(JSON.stringify(exports ?? null)) || (module ?? main) !== (main ?? module);
  if (type === 'module' || hasNodeBuild) return false;
  return ['module', 'browser', 'react-native', 'sideEffects', 'style'].some((field) => field in manifest);
}

/** Whether an entry is plainly meant for Node: the package has another for browsers, or speaks of Node alone. */
export function promisesNode(manifest: Manifest, { conditions, alternatives }: Entry): boolean {
  if (conditions.includes('node') || alternatives.includes('browser')) return true;
  return textsOf(manifest.engines).has('node') && !speaksOfBrowsers(manifest);
}

/** `engines.node`, where it is a range. */
export function nodeRange(manifest: Manifest): string | undefined {
  const range = textsOf(manifest.engines).get('node');
  return range !== undefined && validRange(range, { loose: true }) !== null ? range : undefined;
}

export function speaksOfBrowsers(manifest: Manifest): boolean {
  const words = JSON.stringify([manifest.keywords, manifest.description, manifest.peerDependencies]);
  return hasBrowserField(manifest) || BROWSER_WORD.test(words);
}

export function hasBrowserField(manifest: Manifest): boolean {
  return BROWSER_FIELDS.some((field) => field in manifest);
}

/** Compilers write imports of these into their output, so no user expects to bring them. */
export function isCompilerHelper(name: string): boolean {
  return COMPILER_HELPER.test(name);
}

export function isOptionalPeer({ peerDependenciesMeta }: Manifest, name: string): boolean {
  const meta = isObject(peerDependenciesMeta) ? peerDependenciesMeta[name] : undefined;
  return isObject(meta) && meta.optional === true;
}

/** Whether the manifest asks for a package at run time, optionally or not. */
export function declares(manifest: Manifest, name: string): boolean {
  const fields = ['dependencies', 'optionalDependencies', 'peerDependencies', 'peerDependenciesMeta'];
  return fields.some((field) => isObject(manifest[field]) && Object.hasOwn(manifest[field], name));
}

/** Whether an install brings any other package, which may in turn bring one that the manifest does not name. */
export function hasDependencies(manifest: Manifest): boolean {
  const fields = ['dependencies', 'optionalDependencies', 'peerDependencies'];
  return fields.some((field) =>
    [...textsOf(manifest[field]).keys()].some((name) => !isOptionalPeer(manifest, name)),
  );
}
