import { HarnessError } from '../core/errors.js';
import type { InspectStep } from '../core/generated/types.js';
import type { Inspection, Inspector } from '../core/inspection.js';
import type { Subject } from '../core/subject.js';

const INSPECTORS = new Map<string, () => Promise<Inspector>>([
  ['manifest', async () => (await import('./npm/inspect/manifest.js')).inspectManifest],
  ['entries', async () => (await import('./npm/inspect/entries.js')).inspectEntries],
  ['imports', async () => (await import('./npm/inspect/imports.js')).inspectImports],
  ['publint', async () => (await import('./npm/inspect/publint.js')).inspectPublint],
  ['skills', async () => (await import('./agents/inspect/skills.js')).inspectSkills],
  ['plugins', async () => (await import('./agents/inspect/plugins.js')).inspectPlugins],
  ['versions', async () => (await import('./files/inspect/versions.js')).inspectVersions],
  ['files', async () => (await import('./files/inspect/files.js')).inspectFiles],
  ['links', async () => (await import('./files/inspect/links.js')).inspectLinks],
  ['privacy', async () => (await import('./files/inspect/privacy.js')).inspectPrivacy],
  ['secrets', async () => (await import('./files/inspect/secrets.js')).inspectSecrets],
]);

export async function inspect(subject: Subject, { inspector, settings }: InspectStep): Promise<Inspection> {
  const load = INSPECTORS.get(inspector);
  if (!load) throw new HarnessError(`this version has no check named ${inspector}`, 'Upgrade proofledger.');
  return (await load())(subject, settings);
}
