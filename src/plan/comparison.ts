import { type Ecosystem, hostTypeOf } from '../core/ecosystem.js';
import type { Case, PreviousChoice, Setup, Work } from '../core/generated/types.js';
import { hostCase, hostStep } from './host-cases.js';
import { addClaim } from './work.js';

const ON_HOST = hostCase('previous', {
  kind: 'positive',
  start: 'bare',
  steps: [hostStep('previous')],
  untested: ['Whether what both releases offer also behaves the same.'],
});
const BY_FILES: Case = { ...ON_HOST, id: 'package/previous', layer: 'package' };

export const COMPARISON_CASES: readonly Case[] = [BY_FILES, ON_HOST];

/**
 * Adds the claims that compare the subject with the previous release, if there is one. They come last, so that
 * the other claims keep their shards whether or not a job finds that release.
 */
export function addComparison(
  work: Work,
  ecosystems: readonly Ecosystem[],
  { release, bumped_to }: PreviousChoice,
): void {
  if (release === undefined) return;
  const previous = { digest: release.digest, bumped_to };
  const setups = new Set<string>();
  for (const { id, layer, setup: digest, host_version, any_node, node_setups } of work.claims.slice()) {
    const setup = work.setups[digest] as Setup;
    const testCase = layer === 'package' ? BY_FILES : ON_HOST;
    const compares = testCase === BY_FILES || hostTypeOf(ecosystems, setup.host)?.compare !== undefined;
    if (!id.startsWith(`${layer}/`) || !compares || setups.has(digest)) continue;
    setups.add(digest);
    // The host `node` does not compare, so one comparison serves for every Node.
    Object.assign(addClaim(work, testCase, { ...setup, previous }), {
      host_version,
      any_node: node_setups ? true : any_node,
    });
  }
}
