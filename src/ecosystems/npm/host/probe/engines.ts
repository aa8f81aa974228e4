import semver from 'semver';
import { textsOf } from '../../../../core/json.js';
import type { PartialCause } from '../../../../core/observation.js';
import { searchedFolders } from '../../../../run/sandbox/global-modules.js';
import { nodeRange, platformOf } from '../../read/audience.js';
import type { Resolver } from '../../read/exports.js';
import type { Manifest } from '../../read/manifest.js';
import { isOtherRuntime } from '../../read/runtimes.js';
import type { Installed } from './inside.js';

/** These versions `require` an ES module, and notice ES syntax in a file that is declared CommonJS. */
const MIXES_FORMATS = '^20.19.0 || >=22.12.0';
const FLAGS_OF_OLDER_NODE = ['--no-experimental-require-module', '--no-experimental-detect-module'];

/** Whether the package allows a Node that cannot `require` an ES module. */
export function allowsOlderNode(manifest: Manifest): boolean {
  const oldest = semver.minVersion(nodeRange(manifest) ?? '*', { loose: true });
  return oldest === null || !semver.satisfies(oldest, MIXES_FORMATS);
}

export function resolverOf({ runtime: { name, version } }: Installed): Resolver {
  if (isOtherRuntime(name)) return name;
  return semver.satisfies(version, MIXES_FORMATS) ? 'current' : 'older';
}

/**
 * The flags that make this Node load modules as the oldest Node that the package allows does.
 * A host with a runtime of its own is about that runtime alone, so it gets none.
 */
export function oldestNodeFlags({ manifest, trialFolder }: Installed): string[] {
  if (trialFolder.environment.runtime ?? trialFolder.context.node) return [];
  if (!allowsOlderNode(manifest)) return [];
  return FLAGS_OF_OLDER_NODE.filter((flag) => process.allowedNodeEnvironmentFlags.has(flag));
}

/** Only a sandbox can hide the machine's global packages. Without one, Node is told not to look there. */
export function globalSearchFlags({ trialFolder, runtime }: Installed): string[] {
  const isOpen = runtime.name === 'node' && trialFolder.context.sandbox.level === 'process';
  return isOpen && searchedFolders().length > 0 ? ['--no-global-search-paths'] : [];
}

/** A crash under a Node that the package rules out says nothing about the release. */
export function wrongNode({
  manifest,
  runtime: { name, version },
  trialFolder,
}: Installed): PartialCause | undefined {
  const range = nodeRange(manifest);
  if (name !== 'node' || range === undefined || semver.satisfies(version, range, { loose: true }))
    return undefined;
  return {
    reason: 'not-shown',
    detail: `it does not load on Node ${version}, which its engines.node (${range}) rules out`,
    next: trialFolder.context.node
      ? `Choose a Node within ${range}.`
      : `Run proofledger under Node ${range}.`,
  };
}

/** The framework or runtime that the package is written for, unless that is the one which is trying it. */
export function otherPlatform({ manifest, runtime }: Installed): string | undefined {
  const platform = platformOf(manifest);
  return isOtherRuntime(platform ?? '') && textsOf(manifest.engines).has(runtime.name) ? undefined : platform;
}
