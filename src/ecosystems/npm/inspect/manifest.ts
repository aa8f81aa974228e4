import { posix } from 'node:path';
import npa from 'npm-package-arg';
import validVersion from 'semver/functions/valid.js';
import { errnoOf, messageOf } from '../../../core/errors.js';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { isObject, textsIn, textsOf } from '../../../core/json.js';
import { errorIf } from '../../../core/wording.js';
import { locate } from '../../../subject/locate.js';
import { nodeRange } from '../read/audience.js';
import { ships, tidyPath } from '../read/files.js';
import { withPackage, type Package } from './package.js';
import { finding } from './wording.js';

/** A consumer never installs `devDependencies`, so whatever they hold does no harm. */
const INSTALLED_FIELDS = ['dependencies', 'optionalDependencies', 'peerDependencies'];

export const inspectManifest: Inspector = (subject) =>
  withPackage(subject, (pkg) => ({
    findings: [
      ...checkName(pkg),
      ...checkVersion(pkg),
      ...checkEngines(pkg),
      ...checkBundled(pkg),
      ...INSTALLED_FIELDS.flatMap((field) => checkDependencies(pkg, field)),
    ],
  }));

function checkName({ manifest: { name }, placeOf }: Package): Finding[] {
  const reason = typeof name === 'string' && name !== '' ? faultInName(name) : 'the package has no name';
  return reason === undefined ? [] : [finding('name-invalid', 'error', { reason }, placeOf('name'))];
}

function faultInName(name: string): string | undefined {
  try {
    npa.resolve(name, '*');
    return undefined;
  } catch (error) {
    return messageOf(error).replace(/ of package ".*?"(?=:)/, '');
  }
}

function checkVersion({ manifest: { version }, placeOf }: Package): Finding[] {
  if (typeof version === 'string' && validVersion(version, { loose: true }) !== null) return [];
  return [finding('version-invalid', 'error', { version }, placeOf('version'))];
}

function checkEngines({ manifest, placeOf }: Package): Finding[] {
  const range = textsOf(manifest.engines).get('node');
  if (range === undefined || nodeRange(manifest) !== undefined) return [];
  return [finding('engines-invalid', 'warning', { range }, placeOf('engines', 'node'))];
}

function checkBundled(pkg: Package): Finding[] {
  return bundledNames(pkg)
    .filter((name) => !ships(pkg.tree, `node_modules/${name}/package.json`))
    .map((name) => finding('dependency-not-bundled', 'warning', { name }, pkg.placeOf(name)));
}

function bundledNames({ manifest }: Package): string[] {
  const bundled = manifest.bundleDependencies ?? manifest.bundledDependencies;
  return bundled === true ? [...textsOf(manifest.dependencies).keys()] : textsIn(bundled);
}

function checkDependencies(pkg: Package, field: string): Finding[] {
  const dependencies = pkg.manifest[field];
  const bundled = bundledNames(pkg).filter((name) => ships(pkg.tree, `node_modules/${name}/package.json`));
  return Object.entries(isObject(dependencies) ? dependencies : {})
    .filter(([name]) => !bundled.includes(name))
    .flatMap(([name, specifier]) => checkSpecifier(pkg, field, name, specifier));
}

function checkSpecifier({ tree, placeOf }: Package, field: string, name: string, value: unknown): Finding[] {
  const place = placeOf(field, name);
  const facts = { field, name, specifier: typeof value === 'string' ? value : JSON.stringify(value) };
  const type = typeof value === 'string' ? typeOfSpecifier(name, value) : 'invalid';
  switch (type) {
    case 'invalid':
      return [finding('dependency-invalid', 'error', facts, place)];
    case 'unsupported':
      return [finding('dependency-protocol', 'error', facts, place)];
    case 'file':
    case 'directory': {
      const path = facts.specifier.replace(/^file:/, '').replaceAll('\\', '/');
      const inside = !posix.isAbsolute(path) && /^(file|folder)$/.test(locate(tree, tidyPath(path)).kind);
      return inside
        ? []
        : [finding('dependency-local', errorIf(field !== 'optionalDependencies'), facts, place)];
    }
    case 'git':
    case 'remote':
      return [finding('dependency-outside-registry', 'warning', facts, place)];
    default:
      return [];
  }
}

function typeOfSpecifier(name: string, specifier: string): npa.Result['type'] | 'unsupported' | 'invalid' {
  try {
    return npa.resolve(name, specifier).type;
  } catch (error) {
    return errnoOf(error) === 'EUNSUPPORTEDPROTOCOL' ? 'unsupported' : 'invalid';
  }
}
