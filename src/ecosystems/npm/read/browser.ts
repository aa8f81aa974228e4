// Which of a package's entries a browser build would use, and how plainly the package promises that.
import { textOf, textsIn, textsOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { readShipped } from '../../../subject/locate.js';
import { isOptionalPeer } from './audience.js';
import { chooseTarget, fillStar, matchKey, subpathsOf, targetsIn } from './exports.js';
import { findFile, tidyPath } from './files.js';
import { binsOf, type Manifest, readManifest } from './manifest.js';
import { CODE_FILE, Subpaths } from './subpaths.js';

export interface BrowserEntry {
  subpath: string;
  /** The file that a bundler is expected to pick. */
  path: string;
  /** `promised` to browsers, `likely` meant for them too, or for `other` consumers. */
  audience: 'promised' | 'likely' | 'other';
}

const CONDITIONS = ['browser', 'module', 'import', 'production', 'default'];
const CDN_FIELDS = ['unpkg', 'jsdelivr'];
const HINTING_FIELDS = [...CDN_FIELDS, 'umd:main', 'browserslist', 'style'];
const IMPORTS_STYLE = /^\s*(import\s*|require\()["'][^"'\n]+\.css["']/m;
const UI_PEER = /^(react|react-dom|preact|vue|solid-js|lit|jquery)$/;
/** A package that also needs one of these works at build time, on a server, or in a terminal. */
const TOOL_PEER = /^(vite|webpack|rollup|esbuild|eslint|jest|vitest|express|ink|react-native|@babel\/core)$/;
const BROWSER_KEYWORD = /^(browsers?|isomorphic|universal|front-?end|client-side|web-?components?|dom)$/i;
const NAMES_BROWSER = /\b(browser|dom|web)\b/i;
const NAMES_OTHER =
  /node|server|ssr|cli\b|bin|deno|bun\b|native|electron|plugin|loader|register|macro|test|compiler|config|\bfs\b|babel|vite|webpack|rollup|eslint/i;

/** Whether a bundler is among the consumers that the release promises to serve. */
export function isForBrowsers(subject: Subject): boolean {
  const manifest = readManifest(subject) ?? {};
  const exportsStyles = /\.css"/.test(JSON.stringify([manifest.exports, manifest.style, manifest.main]));
  return exportsStyles || namesCondition(manifest.exports, 'browser') || rootAudience(subject) !== 'other';
}

/** Whether a bundler may load other files than Node does. */
export function hasBundlerBuild(manifest: Manifest): boolean {
  return ['module', 'browser'].some((name) => name in manifest || namesCondition(manifest.exports, name));
}

/** The root, each subpath that `exports` or the README names, and the style sheets. */
export function browserEntries(subject: Subject): BrowserEntry[] {
  const manifest = readManifest(subject) ?? {};
  const listed = new Subpaths(subject).list();
  const isStyle = (path: string): boolean => path.endsWith('.css');
  const style = textOf(manifest.style);
  const subpaths = [
    '.',
    ...(style && !manifest.exports ? [`./${tidyPath(style)}`] : []),
    ...listed.filter(({ isNamed }) => isNamed).map(({ subpath }) => subpath),
    ...listed
      .filter(({ path }) => isStyle(path) && !/(^|\/)(src|source)\//.test(path))
      .map(({ subpath }) => subpath),
  ];
  const named = new Set(listed.filter(({ isNamed }) => isNamed).map(({ subpath }) => subpath));
  const commands = [...binsOf(manifest, subject).values()];
  const isPackageForBrowsers = isForBrowsers(subject);
  return [...new Set(subpaths)].flatMap((subpath): BrowserEntry[] => {
    const { path, isBrowserBuild } = targetOf(subject, manifest, subpath);
    if (path === undefined || commands.includes(path) || !(CODE_FILE.test(path) || isStyle(path))) return [];
    const isChosen = named.has(subpath) || subpath === '.' || path === tidyPath(style ?? '');
    if (isStyle(path)) return [{ subpath, path, audience: isChosen ? 'promised' : 'likely' }];
    if (subpath === '.') return [{ subpath, path, audience: rootAudience(subject) }];
    const isOther = !isPackageForBrowsers || NAMES_OTHER.test(subpath);
    const isPromised = isBrowserBuild || (!isOther && NAMES_BROWSER.test(subpath));
    return [{ subpath, path, audience: isPromised ? 'promised' : isOther ? 'other' : 'likely' }];
  });
}

function targetOf(
  subject: Subject,
  manifest: Manifest,
  subpath: string,
): { path?: string; isBrowserBuild?: boolean } {
  const map = subpathsOf(manifest);
  if (map === undefined) {
    const fields =
      subpath === '.' ? [manifest.browser, manifest.module].flatMap((field) => textOf(field) ?? []) : [];
    return { path: [...fields, subpath].map((each) => findFile(subject, tidyPath(each))).find(Boolean) };
  }
  const [key = '', star = ''] = matchKey(map, subpath) ?? [];
  const { value, conditions = [] } = chooseTarget(targetsIn(map.get(key)), CONDITIONS) ?? {};
  if (typeof value !== 'string') return {};
  return { path: tidyPath(fillStar(value, star)), isBrowserBuild: conditions.includes('browser') };
}

function rootAudience(subject: Subject): BrowserEntry['audience'] {
  const manifest = readManifest(subject) ?? {};
  const { path = '', isBrowserBuild } = targetOf(subject, manifest, '.');
  const isApart = isApartFromNode(manifest, path);
  if (isBrowserBuild || hasBrowserFiles(manifest, path) || (isApart && NAMES_BROWSER.test(path)))
    return 'promised';

  const hasKeyword = textsIn(manifest.keywords).some((word) => BROWSER_KEYWORD.test(word));
  const unlessForNode = textsOf(manifest.engines).has('node') && !hasKeyword ? 'likely' : 'promised';
  // This field only switches modules off, which a package for Node may do as a courtesy.
  if (manifest.browser) return unlessForNode;

  const allPeers = [...textsOf(manifest.peerDependencies).keys()];
  const peers = allPeers.filter((name) => !isOptionalPeer(manifest, name));
  const isCommand = binsOf(manifest, subject).size > 0 && !isApart;
  if (isCommand || peers.some((name) => TOOL_PEER.test(name))) return 'other';
  if (IMPORTS_STYLE.test(readShipped(subject, path)?.toString() ?? '')) return 'promised';
  if (peers.some((name) => UI_PEER.test(name))) return unlessForNode;
  const hasHint =
    HINTING_FIELDS.some((field) => field in manifest) || allPeers.some((name) => UI_PEER.test(name));
  return isApart || hasKeyword || hasHint ? 'likely' : 'other';
}

/** A script for a CDN alone does not count: it may be all that browsers get, beside a main entry for Node. */
function hasBrowserFiles(manifest: Manifest, root: string): boolean {
  const onCdn = CDN_FIELDS.flatMap((field) => textOf(manifest[field]) ?? []).map((each) => tidyPath(each));
  const sharesCdnCode = onCdn.includes(root) || (onCdn.length > 0 && hasBundlerBuild(manifest));
  const swapsFiles = typeof manifest.browser === 'string' || textsOf(manifest.browser).size > 0;
  return sharesCdnCode || swapsFiles || 'customElements' in manifest;
}

/** Where Node has a root of its own, the other one is for everyone else. */
function isApartFromNode(manifest: Manifest, root: string): boolean {
  const forNode = targetsIn(subpathsOf(manifest)?.get('.')).filter(({ conditions }) =>
    conditions.includes('node'),
  );
  return root !== '' && forNode.length > 0 && !forNode.some(({ value }) => value === `./${root}`);
}

function namesCondition(exports: unknown, condition: string): boolean {
  return targetsIn(exports).some(({ value, conditions }) => value !== null && conditions.includes(condition));
}
