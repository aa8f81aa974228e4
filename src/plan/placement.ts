import { ProofError } from '../core/errors.js';
import type { Case, Step } from '../core/generated/types.js';
import { ALL_HOSTS, answersTo, type ChosenHost, distinct, type HostChoice } from './hosts.js';

/**
 * The hosts that a case runs on. It is left without any only where --host narrowed the run:
 * a case that silently never ran would leave the gate open.
 */
export function hostsFor(testCase: Case, choice: HostChoice): ChosenHost[] {
  const { chosen, usual, narrowed, named, defaultFor } = choice;
  if (testCase.layer === 'package') return defaultFor('inspect');
  const step: Step['type'] = testCase.steps[0]?.type ?? 'exec';
  const able = (hosts: ChosenHost[]): ChosenHost[] =>
    hosts.filter(({ type }) => type.runs.includes(step) && (!testCase.suite || type.takesSuite));
  if (testCase.hosts) {
    const hosts = testCase.hosts.flatMap((text) => {
      // Looked up in any case, so that a mistyped version is refused.
      const asWritten = named(text);
      if (text === ALL_HOSTS) return able(narrowed ? chosen : asWritten);
      const picked = chosen.filter(({ spec }) => answersTo(spec, text));
      return picked.length > 0 || narrowed ? picked : asWritten;
    });
    for (const host of hosts) requireFit(host, testCase);
    return distinct(hosts);
  }

  if (able(chosen).length > 0) return able(chosen);
  // A prompt costs money, so a narrowed run adds no host for it.
  if (step === 'prompt') return narrowed ? [] : defaultFor(step);
  return able(usual).length > 0 ? able(usual) : defaultFor(step);
}

function requireFit({ type, spec }: ChosenHost, { suite }: Case): void {
  const next = "Take it out of the case's `hosts`.";
  if (suite && !type.takesSuite) {
    const where = 'A suite runs on the hosts npm and node.';
    throw new ProofError('host-unfit', `the host ${spec.name} cannot run a suite`, `${next} ${where}`);
  }
  if (type.runs.length === 0)
    throw new ProofError('host-unfit', `the host ${spec.name} runs only its built-in cases`, next);
}
