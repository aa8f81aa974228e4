import semver from 'semver';
import type { RunContext } from '../../../../core/host.js';
import type { PartialCause } from '../../../../core/observation.js';
import { searchedFolders } from '../../../../run/sandbox/global-modules.js';
import { nodeRange } from '../../read/audience.js';
import type { Manifest } from '../../read/manifest.js';

/** These versions `require` an ES module, and notice ES syntax in a file that is declared CommonJS. */
const MIXES_FORMATS = '^20.19.0 || >=22.12.0';
const FLAGS_OF_OLDER_NODE = ['--no-experimental-require-module', '--no-experimental-detect-module'];

/** The flags that make this Node load modules as the oldest Node that the package allows does. */
export function oldestNodeFlags(manifest: Manifest): string[] {
  const oldest = semver.minVersion(nodeRange(manifest) ?? '*', { loose: true });
  if (oldest !== null && semver.satisfies(oldest, MIXES_FORMATS)) return [];
  return FLAGS_OF_OLDER_NODE.filter((flag) => process.allowedNodeEnvironmentFlags.has(flag));
}

/** Only a sandbox can hide the machine's global packages. Without one, Node is told not to look there. */
export function globalSearchFlags({ sandbox }: RunContext): string[] {
  return sandbox.level === 'process' && searchedFolders().length > 0 ? ['--no-global-search-paths'] : [];
}

/** A crash under a Node that the package rules out says nothing about the release. */
export function wrongNode(manifest: Manifest): PartialCause | undefined {
  const range = nodeRange(manifest);
  if (range === undefined || semver.satisfies(process.version, range, { loose: true })) return undefined;
  return {
    reason: 'not-shown',
    detail: `it does not load on Node ${process.versions.node}, which its engines.node (${range}) rules out`,
    next: `Run proofledger under Node ${range}.`,
  };
}
