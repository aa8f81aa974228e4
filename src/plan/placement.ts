import type { Case } from '../core/generated/types.js';
import { answersTo, type ChosenHost, distinct, type HostChoice, takesPrompts } from './hosts.js';

/**
 * The hosts that one of the user's cases runs on. It is left without any only where --host narrowed the run:
 * a case that silently never ran would leave the gate open.
 */
export function hostsFor(testCase: Case, choice: HostChoice, isNpmPackage: boolean): ChosenHost[] {
  const { chosen, usual, narrowed, named } = choice;
  if (testCase.layer === 'package') return named('tree');
  if (testCase.hosts) {
    const hosts = testCase.hosts.flatMap((text) => {
      // Looked up in any case, so that a mistyped version is refused.
      const asWritten = named(text);
      const picked = chosen.filter(({ spec }) => answersTo(spec, text));
      return picked.length > 0 || narrowed ? picked : asWritten;
    });
    return distinct(hosts);
  }
  const fitting = (fits: (host: ChosenHost) => boolean, ...lists: ChosenHost[][]): ChosenHost[] | undefined =>
    lists.map((hosts) => hosts.filter(fits)).find((hosts) => hosts.length > 0);

  switch (testCase.steps[0]?.type) {
    case 'prompt':
      return fitting(({ spec }) => takesPrompts(spec), chosen) ?? (narrowed ? [] : named('claude-code'));
    case 'call':
      return named('mcp');
    default:
      return fitting(installsCommands, chosen, usual) ?? named(isNpmPackage ? 'npm' : 'tree');
  }
}

function installsCommands({ spec }: ChosenHost): boolean {
  return spec.name === 'npm' || spec.name === 'tree' || spec.commands !== undefined;
}
