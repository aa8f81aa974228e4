import { readFileSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { errorIf, type Place } from '../../../../core/wording.js';
import { type Installed, specifierOf } from '../../host/probe/inside.js';
import { type Assessment, SKIP_REASONS } from '../../host/probe/load-finding.js';
import { referencesIn } from '../../inspect/references.js';
import { readScript } from '../../inspect/script.js';
import { isOptionalPeer, platformOf } from '../../read/audience.js';
import { type BrowserEntry, hasBundlerBuild } from '../../read/browser.js';
import { packageOf } from '../../read/files.js';
import type { BuildProblem, Built } from './build.js';
import { finding } from './wording.js';

/** Kinds of file, and syntax, for which every user of a bundler adds a plugin or a setting. */
const NEEDS_PLUGIN =
  /No loader is configured|JSX|\.(vue|svelte|astro|s[ac]ss|less|styl|wasm|node|html|[jt]sx|ts)\b|Preprocessor|virtual:|["']\$app\//;
/** A native addon's package for WebAssembly is for another platform, so its users ask for it themselves. */
const WASM_BUILD = /^[@\w].*-wasm32\b/;
const NODE_GLOBAL = /^(process|Buffer|global|require|module|exports|__dirname|__filename) is not defined/;

/** Decides whether an entry's build is healthy, broken, or was never meant for a browser. */
export function assessBuild(installed: Installed, entry: BrowserEntry, built: Built): Assessment {
  const { manifest } = installed;
  const { subpath, audience, path } = entry;
  const what = specifierOf(installed, subpath);
  const problems = built.problems.filter((problem) => !isGuarded(problem));
  const platform = platformOf(manifest);
  const isPromised = audience === 'promised' && platform === undefined;

  const builtIn = problems.find(({ isBuiltIn }) => isBuiltIn);
  const nodeGlobal = problems.length === 0 ? NODE_GLOBAL.exec(built.failure?.message ?? '')?.[1] : undefined;
  if ((builtIn ?? nodeGlobal) && audience === 'other')
    return { skipReason: 'it is for Node, not for browsers' };
  if (builtIn) {
    const facts = { what, name: builtIn.unresolved ?? '', from: shownPath(builtIn.file) };
    return {
      finding: finding('bundle-node-built-in', errorIf(isPromised), facts, placeOf(installed, builtIn.file)),
    };
  }
  if (nodeGlobal)
    return {
      finding: finding('bundle-node-global', errorIf(isPromised), { what, name: nodeGlobal }, { path }),
    };

  if (problems.length > 0 && platform) return { skipReason: `it is written for ${platform}` };
  const skipReasons = problems.map((problem) => skipReasonFor(installed, entry, problem));
  const problem = problems[skipReasons.indexOf(undefined)];
  if (problem) {
    const isError = isPromised || (subpath === '.' && hasBundlerBuild(manifest));
    const facts = { what, error: problem.text, from: shownPath(problem.file) };
    return { finding: finding('bundle-failed', errorIf(isError), facts, placeOf(installed, problem.file)) };
  }
  if (problems.length > 0) return { skipReason: skipReasons[0] };

  const dropped = built.droppedStyles?.find(hasRules);
  if (dropped) {
    const place = placeOf(installed, dropped);
    // A script that imports a style sheet of its own package needs it, whoever the script is for.
    const severity = errorIf(place.path !== 'package.json' && (isPromised || !path.endsWith('.css')));
    return {
      finding: finding('bundle-drops-css', severity, { what, sheet: shownPath(dropped) ?? '' }, place),
    };
  }
  const thrown = built.failure?.message?.split('\n')[0];
  return built.failure ? { skipReason: `it builds, but does not load outside a real page (${thrown})` } : {};
}

function skipReasonFor(
  { manifest }: Installed,
  { subpath }: BrowserEntry,
  problem: BuildProblem,
): string | undefined {
  const { text, file = '', unresolved = '.' } = problem;
  const name = packageOf(unresolved);
  if (isOptionalPeer(manifest, name) || WASM_BUILD.test(name)) return SKIP_REASONS.package(name);
  if (subpath !== '.' && /^[@\w]/.test(name) && name !== manifest.name) return SKIP_REASONS.undeclared(name);
  const isMissingFile = problem.unresolved?.startsWith('.');
  const isJsx = /Unexpected token/.test(text) && /(<\/[\w.]*|\/)>/.test(readIfThere(file));
  return !isMissingFile && (isJsx || NEEDS_PLUGIN.test(`${text} ${basename(file)}`))
    ? 'it needs a plugin or a setting of the bundler'
    : undefined;
}

/** Where the bundler goes on, a built-in that is loaded inside `try` or after a test for Node does no harm. */
function isGuarded({ isTolerated, file, unresolved }: BuildProblem): boolean {
  const size = isTolerated && file ? statSync(file, { throwIfNoEntry: false })?.size : undefined;
  if (file === undefined || size === undefined) return false;
  const path = basename(file);
  const tree = { dir: dirname(file), files: new Map([[path, { size, id: '', executable: false }]]) };
  const script = readScript(tree, { path, reach: 'root', isOffered: true });
  const references = script && 'program' in script ? referencesIn(script) : [];
  return !references.some(({ specifier, timing }) => specifier === unresolved && timing !== 'guarded');
}

function hasRules(file: string): boolean {
  return /[{]/.test(readIfThere(file).replaceAll(/\/\*[^]*?\*\//g, ''));
}

function readIfThere(file: string): string {
  return file !== '' && statSync(file, { throwIfNoEntry: false })?.isFile() ? readFileSync(file, 'utf8') : '';
}

/** From its package's name on. Undefined for the consumer's own file. */
function shownPath(file = ''): string | undefined {
  return /.*node_modules\/(.+)/.exec(file)?.[1];
}

function placeOf({ subject }: Installed, file?: string): Place {
  const prefix = `${subject.release.name}/`;
  const shown = shownPath(file);
  return { path: shown?.startsWith(prefix) ? shown.slice(prefix.length) : 'package.json' };
}
