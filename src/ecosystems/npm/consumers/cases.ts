import type { HostType } from '../../../core/ecosystem.js';
import type { Case, Config, HostAction, HostSpec } from '../../../core/generated/types.js';
import type { Subject } from '../../../core/subject.js';
import { hostCase, hostStep, lifecycleCases } from '../../../plan/host-cases.js';
import { binsOf, readManifest } from '../read/manifest.js';
import { isOtherRuntime } from '../read/runtimes.js';

/** A case that looks at the installed release. */
export function probeCase(action: HostAction, untested: string, config: Config): Case {
  return {
    ...hostCase(action, {
      kind: 'positive',
      start: 'installed',
      steps: [hostStep(action)],
      untested: [untested],
    }),
    strict: config.package?.strict ?? false,
  };
}

/** What every consumer that installs has to show: the lifecycle, absence, the entries and the commands. */
export function installCases(subject: Subject, spec: HostSpec, config: Config): Case[] {
  const hasCommands = binsOf(readManifest(subject) ?? {}, subject).size > 0;
  const others = isOtherRuntime(spec.name) ? 'other runtimes' : 'runtimes other than Node';
  return [
    ...lifecycleCases(spec),
    probeCase('entries', `What the entries do once loaded; bundlers, and ${others}.`, config),
    ...(hasCommands ? [probeCase('bins', 'What the commands do beyond starting.', config)] : []),
  ];
}

export function needsPackage(host: string): HostType['refusal'] {
  const message = `the host ${host} needs an npm package, and the subject is a tree`;
  const next = `Take ${host} out of the hosts, or set \`pack: npm\` to prove a private package.`;
  return (subject) => (subject.isNpmPackage ? undefined : { message, next });
}
