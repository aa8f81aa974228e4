import type { Attested, ClaimStatus } from '../../core/assessment.js';
import type { Result, Work } from '../../core/generated/types.js';

/** A program from `tools:`, as a run saw it. */
export interface ToolVersion {
  name: string;
  /** The first line that its version command printed. */
  version: string;
}

/** The gate runs nothing, so it cannot see that a tool was upgraded. It can only say which versions the results had. */
export function toolVersions(
  claims: readonly ClaimStatus[],
  results: readonly Attested<Result>[],
  works: readonly Work[],
): ToolVersion[] {
  const seen = new Map<string, ToolVersion>();
  const cited = new Set(claims.flatMap(({ records, trials }) => (trials > 0 ? records : [])));
  for (const { predicate } of results.filter(
    ({ id, trusted, predicate: { arm } }) => trusted && cited.has(id) && !arm,
  )) {
    const { host_and_version: host, case_id_or_command: testCase } = predicate;
    for (const { cases, setups } of works) {
      for (const name of Object.keys({
        ...setups[host.setup]?.host.tools,
        ...cases[testCase.digest]?.tools,
      })) {
        const version = host.validators[name];
        if (typeof version === 'string') seen.set(`${name} ${version}`, { name, version });
      }
    }
  }
  return [...seen.keys()].sort().flatMap((key) => seen.get(key) ?? []);
}

export function describeTools(tools: readonly ToolVersion[]): string {
  return tools.map(({ name, version }) => `${name} (${version || 'it printed no version'})`).join(', ');
}

/** None when no case used a tool. */
export function toolsSentence(tools: readonly ToolVersion[]): string[] {
  if (tools.length === 0) return [];
  return [`The evidence holds for ${describeTools(tools)}, and for no other version.`];
}
