import type { Case, HostAction, HostSpec, HostStep } from '../core/generated/types.js';
import { VERSION } from '../core/product.js';

const STEP_TIMEOUT_MS = 120_000;

export function hostStep(action: HostAction, present?: boolean): HostStep {
  return { type: 'host', action, present, validators: { proofledger: VERSION } };
}

export function hostCase(name: string, rest: Pick<Case, 'kind' | 'start' | 'steps' | 'untested'>): Case {
  return { id: `host/${name}`, layer: 'host', timeout_ms: STEP_TIMEOUT_MS, ...rest };
}

/** The two cases that every host which installs has: the release comes and goes, and is not there without it. */
export function lifecycleCases({ commands }: HostSpec): Case[] {
  const removal = [hostStep('install', true), hostStep('remove', false), hostStep('invoke', false)];
  const canRemove = !commands || commands.remove !== undefined;
  return [
    hostCase('lifecycle', {
      kind: 'positive',
      start: 'bare',
      steps: [
        hostStep('discover', true),
        hostStep('install', true),
        hostStep('list', true),
        hostStep('invoke', true),
        hostStep('remove', false),
      ],
      untested: ['Other hosts and versions, upgrades from an earlier release, and useful behaviour.'],
    }),
    hostCase('absent', {
      kind: 'negative',
      start: 'bare',
      steps: [hostStep('invoke', false), ...(canRemove ? removal : [])],
      untested: [
        canRemove
          ? 'Anything left behind that the probe does not look for.'
          : 'Removal: the host has no `remove`.',
      ],
    }),
  ];
}

/** The lifecycle of one plugin of a catalog, which passes or fails apart from the others. */
export function pluginCase(lifecycle: Case, plugin: string): Case {
  return { ...lifecycle, id: `${lifecycle.id}/${plugin}`, plugin };
}
