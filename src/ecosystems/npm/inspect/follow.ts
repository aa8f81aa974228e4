import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import { isObject, textsOf } from '../../../core/json.js';
import { errorIf, type Place } from '../../../core/wording.js';
import { locate } from '../../../subject/locate.js';
import { declares, hasDependencies, platformOf } from '../read/audience.js';
import { nodeConditions, privateImportsOf, resolveSubpath, subpathsOf } from '../read/exports.js';
import {
  filePartOf,
  findFile,
  findIgnoringCase,
  NODE_EXTENSIONS,
  packageOf,
  scopeOf,
  ships,
  tidyPath,
} from '../read/files.js';
import { BUNDLER_EXTENSIONS } from './entries/fields.js';
import { isBuiltByGyp, type Package } from './package.js';
import type { Reach, Visit } from './reach.js';
import type { Reference } from './references.js';
import { finding } from './wording.js';

/** Where a reference leads within the package, and what is wrong with it. */
interface Followed {
  path?: string;
  fault?: Finding;
}

/** A reference, with the script that makes it and the reach of the reference itself. */
interface Site extends Visit, Reference {
  facts: { from: string; specifier: string; when: string };
  place: Place;
}

const WHEN: Readonly<Record<Reach, string>> = {
  root: 'as the package loads',
  subpath: 'as a subpath loads',
  later: 'on demand',
  maybe: 'in code that Node may never run',
};
const PLATFORM_EXTENSIONS = ['.native', '.ios', '.android', '.web'].flatMap((platform) =>
  ['.js', '.ts', '.tsx'].map((extension) => platform + extension),
);

export function followReference(pkg: Package, visit: Visit, reference: Reference): Followed {
  const { specifier, how, line } = reference;
  const facts = { from: visit.path, specifier, when: WHEN[visit.reach] };
  const site: Site = { ...visit, ...reference, facts, place: { path: visit.path, line } };
  if (how === 'read') return followRead(pkg, site);
  if (/^\.\.?(\/|$)/.test(specifier)) return followPath(pkg, site, besideScript(site));
  if (specifier.startsWith('#')) return followPrivate(pkg, site);
  return followBare(pkg, site, specifier);
}

function besideScript({ path, specifier, how }: Site): string {
  return tidyPath(posix.dirname(path), how === 'import' ? filePartOf(specifier) : specifier);
}

function followRead(pkg: Package, site: Site): Followed {
  const target = besideScript(site);
  if (
    locate(pkg.tree, target).kind !== 'missing' ||
    target.includes('node_modules') ||
    isBuiltByGyp(pkg, target)
  )
    return {};
  // A file that is read on demand is often one that the package wrote itself, such as a cache.
  const isError = isOnLoad(site.reach) && !pkg.buildsOnInstall;
  return {
    fault: finding('asset-missing', errorIf(isError), { ...site.facts, specifier: target }, site.place),
  };
}

function followPath(pkg: Package, site: Site, target: string): Followed {
  const { tree } = pkg;
  const { facts, place, resolver, how } = site;
  const extensions = resolver === 'node' ? NODE_EXTENSIONS : [...BUNDLER_EXTENSIONS, ...PLATFORM_EXTENSIONS];
  const asFolder = /(^|\/)\.{0,2}$/.test(site.specifier)
    ? findFile(tree, tidyPath(target, 'index'), extensions)
    : undefined;
  const path =
    asFolder ?? findFile(tree, target, how === 'import' ? [...extensions, '.mjs', '.cjs'] : extensions);
  const isError = site.reach !== 'maybe';
  if (path !== undefined) {
    if (path === target || how === 'require' || resolver === 'bundler') return { path };
    const exact = posix.relative(posix.dirname(site.path), path).replace(/^(?!\.\.\/)/, './');
    return { path, fault: finding('import-not-exact', errorIf(isError), { ...facts, exact }, place) };
  }
  const lookalike = findIgnoringCase(tree, target, extensions);
  if (lookalike !== undefined)
    return {
      path: lookalike,
      fault: finding('import-case', errorIf(isError), { ...facts, lookalike }, place),
    };
  if (isBuiltByGyp(pkg, target)) return {};
  // These are made by an install, or belong to the consumer or to a sibling package.
  const mayAppear = pkg.buildsOnInstall || /\.node$|(^|\/)node_modules\//.test(target);
  const isSure = !mayAppear && (site.reach !== 'later' || !target.startsWith('..'));
  return { fault: finding('import-missing', errorIf(isError && isSure), facts, place) };
}

function followPrivate(pkg: Package, site: Site): Followed {
  const { folder, manifest } = scopeOf(pkg.tree, site.path);
  const target = resolveSubpath(privateImportsOf(manifest), site.specifier, conditionsAt(site));
  if (target === undefined) return site.resolver === 'node' ? unmapped(site, 'imports') : {};
  return target.startsWith('./')
    ? followPath(pkg, site, tidyPath(folder, target))
    : followBare(pkg, site, target);
}

function followBare(pkg: Package, site: Site, specifier: string): Followed {
  const { manifest } = pkg;
  // A scheme, or a loader's `!`, is for some other resolver.
  if (isBuiltin(specifier) || /^[\w+-]+:|!/.test(specifier)) return {};
  if (specifier.startsWith('/'))
    return { fault: finding('import-missing', errorIf(site.reach === 'root'), site.facts, site.place) };
  const name = packageOf(specifier);
  if (name === manifest.name) return followOwnName(pkg, site, `.${specifier.slice(name.length)}`);

  const isMapped = site.resolver === 'bundler' && isObject(manifest.browser) && name in manifest.browser;
  if (declares(manifest, name) || isMapped || isVendored(pkg, site.path, name) || site.reach === 'maybe')
    return {};
  return { fault: undeclared(pkg, site, name) };
}

function undeclared({ manifest }: Package, { reach, facts, place }: Site, name: string): Finding {
  const lettersOf = (text: string): string => text.replaceAll(/[^a-z\d]/gi, '');
  const lookalike = [...textsOf(manifest.dependencies).keys()].find(
    (each) => lettersOf(each) === lettersOf(name),
  );
  // A subpath or a later call may be an integration for users who have that package; a platform brings its own.
  // And the author may count on a dependency to bring it along, unless they plainly meant to declare it.
  const isError =
    reach === 'root' &&
    platformOf(manifest) === undefined &&
    (lookalike !== undefined || !hasDependencies(manifest));
  const dev = textsOf(manifest.devDependencies).has(name);
  return finding('import-undeclared', errorIf(isError), { ...facts, name, dev, lookalike }, place);
}

function followOwnName(pkg: Package, site: Site, subpath: string): Followed {
  const subpaths = subpathsOf(pkg.manifest);
  if (subpaths === undefined) return { path: findFile(pkg.tree, tidyPath(subpath)) };
  const target = resolveSubpath(subpaths, subpath, conditionsAt(site));
  if (target !== undefined) return { path: tidyPath(target) };
  return site.resolver === 'node' ? unmapped(site, 'exports') : {};
}

function unmapped({ reach, facts, place }: Site, map: string): Followed {
  return { fault: finding('import-unmapped', errorIf(isOnLoad(reach)), { ...facts, map }, place) };
}

function isOnLoad(reach: Reach): boolean {
  return reach === 'root' || reach === 'subpath';
}

function conditionsAt({ how }: Site): string[] {
  return nodeConditions(how === 'import' ? 'import' : 'require');
}

/** Whether the archive brings the package along, in a node_modules above the script. */
function isVendored({ tree }: Package, script: string, name: string): boolean {
  const folders = script.split('/').map((_, index, names) => names.slice(0, index).join('/'));
  return folders.some((folder) => {
    const path = tidyPath(folder, 'node_modules', name);
    return locate(tree, path).kind === 'folder' || ships(tree, `${path}.js`);
  });
}
