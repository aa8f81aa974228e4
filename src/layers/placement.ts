import type { Case } from '../core/generated/types.js';
import { type ChosenHost, type HostChoice, takesPrompts } from './hosts.js';

/**
 * The hosts that one of the user's cases runs on. It is left without any only where --host narrowed the run:
 * a case that silently never ran would leave the gate open.
 */
export function hostsFor(testCase: Case, choice: HostChoice, isNpmPackage: boolean): ChosenHost[] {
  const { chosen, usual, narrowed, named } = choice;
  if (testCase.layer === 'package') return [named('tree')];
  if (testCase.hosts) {
    return testCase.hosts.flatMap((name) => {
      const picked = chosen.filter(({ spec }) => spec.name === name);
      const host = named(name);
      return picked.length > 0 || narrowed ? picked : [host];
    });
  }
  const fitting = (fits: (host: ChosenHost) => boolean, ...lists: ChosenHost[][]): ChosenHost[] | undefined =>
    lists.map((hosts) => hosts.filter(fits)).find((hosts) => hosts.length > 0);

  switch (testCase.steps[0]?.type) {
    case 'prompt':
      return fitting(({ spec }) => takesPrompts(spec), chosen) ?? (narrowed ? [] : [named('claude-code')]);
    case 'call':
      return [named('mcp')];
    default:
      return fitting(installsCommands, chosen, usual) ?? [named(isNpmPackage ? 'npm' : 'tree')];
  }
}

function installsCommands({ spec }: ChosenHost): boolean {
  return spec.name === 'npm' || spec.name === 'tree' || spec.commands !== undefined;
}
