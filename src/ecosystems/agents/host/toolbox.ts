import type { Permission } from '../../../core/generated/types.js';
import type { Turn } from './agent.js';

/** A host's own tools, by what a case must allow for the agent to have them. */
export type Toolbox = Record<Permission | 'network', string[]>;

export function shareOut(
  toolbox: Toolbox,
  { permissions, network }: Turn,
): { granted: string[]; withheld: string[] } {
  const granted = [...permissions.flatMap((name) => toolbox[name]), ...(network ? toolbox.network : [])];
  const withheld = Object.values(toolbox).flatMap((tools) => tools.filter((tool) => !granted.includes(tool)));
  return { granted, withheld };
}
