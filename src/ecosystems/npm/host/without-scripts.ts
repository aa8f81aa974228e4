import type { Observation } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { modulesForCases } from './with-apart.js';
import { finding } from './wording.js';

/** The packages whose install scripts ran, and the node_modules as it was before they did. */
export interface ScriptsRun {
  names: string[];
  modulesWithout: string;
}

/**
 * Repeats a probe in an empty trial folder, on the install of a user who has not approved scripts.
 * What goes wrong there, and did not in `approved`, becomes one warning.
 */
export async function probeWithoutScripts(
  trialFolder: TrialFolder,
  { names, modulesWithout }: ScriptsRun,
  probe: (trialFolder: TrialFolder, modules: string) => Promise<Observation>,
  approved: Observation,
): Promise<Observation> {
  const known = approved.findings ?? [];
  if (known.some(({ severity }) => severity === 'error')) return {};
  const modules = trialFolder.borrow(modulesWithout);
  trialFolder.useModules(modulesForCases(modules));
  const { findings = [] } = await probe(trialFolder, modules);
  const fault = findings.find(
    ({ code, severity }) => severity === 'error' || !known.some((each) => each.code === code),
  );
  if (fault === undefined) return {};
  const facts = { names: listSome([...new Set(names)]), error: fault.message };
  return { findings: [finding('needs-install-script', 'warning', facts, { path: 'package.json' })] };
}
