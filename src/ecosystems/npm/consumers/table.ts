import type { HostType } from '../../../core/ecosystem.js';
import { promisesTypes, readManifest } from '../read/manifest.js';
import { installCases, needsPackage, probeCase } from './cases.js';

const npm: HostType = {
  name: 'npm',
  versions: 'exact',
  runs: ['exec'],
  refusal: needsPackage('npm'),
  cases: (subject, spec, config) => [
    ...installCases(subject, spec, config),
    ...(promisesTypes(readManifest(subject) ?? {}, subject)
      ? [probeCase('types', 'Whether the declarations are true to the code.', config)]
      : []),
  ],
  load: async (context, spec) => (await import('../host/host.js')).npmHost(context, spec),
  compare: async (previous, current, spec) =>
    (await import('../host/compare.js')).compareOnNpm(previous, current, spec),
};

/** The programs through which people use an npm package. Each is a host. */
export const CONSUMERS: readonly HostType[] = [npm];
