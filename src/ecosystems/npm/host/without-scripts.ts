import type { Finding } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { hasErrors } from '../../../core/wording.js';
import type { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { modulesForCases } from './with-apart.js';
import { finding } from './wording.js';

/** The packages whose install scripts ran, and the node_modules as it was before they did. */
export interface ScriptsRun {
  names: string[];
  modulesWithout: string;
}

/** Repeats a probe in an empty trial folder, on the install of a user who has not approved scripts. */
export async function probeWithoutScripts(
  trialFolder: TrialFolder,
  { names, modulesWithout }: ScriptsRun,
  probe: (trialFolder: TrialFolder, modules: string) => Promise<Observation>,
  approved: Observation,
): Promise<Observation> {
  const findings = await withoutScriptsWarning(names, approved, () => {
    const modules = trialFolder.borrow(modulesWithout);
    trialFolder.useModules(modulesForCases(modules));
    return probe(trialFolder, modules);
  });
  return { findings };
}

/** What goes wrong when the scripts of `names` have not run, and did not in `approved`, becomes one warning. */
export async function withoutScriptsWarning(
  names: readonly string[],
  approved: Observation,
  probeWithout: () => Promise<Observation>,
): Promise<Finding[]> {
  const known = approved.findings ?? [];
  if (hasErrors(known)) return [];
  const { findings = [] } = await probeWithout();
  const fault = findings.find(
    ({ code, severity }) => severity === 'error' || !known.some((each) => each.code === code),
  );
  if (fault === undefined) return [];
  const facts = { names: listSome([...new Set(names)]), error: fault.message };
  return [finding('needs-install-script', 'warning', facts, { path: 'package.json' })];
}
