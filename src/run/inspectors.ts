import { HarnessError } from '../core/errors.js';
import type { InspectStep } from '../core/generated/types.js';
import type { Inspection, Inspector } from '../core/inspection.js';
import type { Subject } from '../core/subject.js';

const INSPECTORS = new Map<string, () => Promise<Inspector>>([
  ['manifest', async () => (await import('../inspect/npm/manifest.js')).inspectManifest],
  ['entries', async () => (await import('../inspect/npm/entries.js')).inspectEntries],
  ['imports', async () => (await import('../inspect/npm/imports.js')).inspectImports],
  ['publint', async () => (await import('../inspect/npm/publint.js')).inspectPublint],
  ['skills', async () => (await import('../inspect/skills.js')).inspectSkills],
  ['plugins', async () => (await import('../inspect/plugins.js')).inspectPlugins],
  ['versions', async () => (await import('../inspect/versions.js')).inspectVersions],
  ['files', async () => (await import('../inspect/files.js')).inspectFiles],
  ['links', async () => (await import('../inspect/links.js')).inspectLinks],
  ['privacy', async () => (await import('../inspect/privacy.js')).inspectPrivacy],
  ['secrets', async () => (await import('../inspect/secrets.js')).inspectSecrets],
]);

export async function inspect(subject: Subject, { inspector, settings }: InspectStep): Promise<Inspection> {
  const load = INSPECTORS.get(inspector);
  if (!load) throw new HarnessError(`this version has no check named ${inspector}`, 'Upgrade proofledger.');
  return (await load())(subject, settings);
}
