import type { Case, HostAction, HostSpec, HostStep } from '../core/generated/types.js';
import { VERSION } from '../core/product.js';
import type { Contents } from '../ecosystems/contents.js';

const STEP_TIMEOUT_MS = 120_000;

function step(action: HostAction, present?: boolean): HostStep {
  return { type: 'host', action, present, validators: { proofledger: VERSION } };
}

function hostCase(name: string, rest: Pick<Case, 'kind' | 'start' | 'steps' | 'untested'>): Case {
  return { id: `host/${name}`, layer: 'host', timeout_ms: STEP_TIMEOUT_MS, ...rest };
}

/** The cases of every host but `tree`. */
export function lifecycleCases({ commands }: HostSpec): Case[] {
  const removal = [step('install', true), step('remove', false), step('invoke', false)];
  const canRemove = !commands || commands.remove !== undefined;
  return [
    hostCase('lifecycle', {
      kind: 'positive',
      start: 'bare',
      steps: [
        step('discover', true),
        step('install', true),
        step('list', true),
        step('invoke', true),
        step('remove', false),
      ],
      untested: ['Other hosts and versions, upgrades from an earlier release, and useful behaviour.'],
    }),
    hostCase('absent', {
      kind: 'negative',
      start: 'bare',
      steps: [step('invoke', false), ...(canRemove ? removal : [])],
      untested: [
        canRemove
          ? 'Anything left behind that the probe does not look for.'
          : 'Removal: the host has no `remove`.',
      ],
    }),
  ];
}

export function npmProbeCases({ bins, types }: NonNullable<Contents['npm']>, strict: boolean): Case[] {
  const probe = (action: HostAction, untested: string): Case => ({
    ...hostCase(action, {
      kind: 'positive',
      start: 'installed',
      steps: [step(action)],
      untested: [untested],
    }),
    strict,
  });
  return [
    probe('entries', 'What the entries do once loaded; bundlers, and runtimes other than Node.'),
    ...(bins ? [probe('bins', 'What the commands do beyond starting.')] : []),
    ...(types ? [probe('types', 'Whether the declarations are true to the code.')] : []),
  ];
}
