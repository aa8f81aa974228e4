import type { AgentsSetup } from '../../publish/answers/init.js';
import { shownPath } from '../../core/folders.js';
import type { PlaceOptions, SignOptions } from '../../core/options.js';
import { AGENT_KEYS } from '../access.js';
import { hostSettings } from '../acceptance/host-settings.js';
import { locateGoals } from '../locate.js';
import { admitKey } from '../../ledger/members.js';
import { openWriter } from '../../ledger/writer.js';
import { loadSigner } from '../../ledger/signing/signer.js';

/** Makes the worker and reviewer keys and admits them to the goals ledger, of which the key `as` is an owner. */
export async function initAgents(options: PlaceOptions & SignOptions): Promise<AgentsSetup> {
  const project = await locateGoals(options);
  const writer = await openWriter(project.goalsLedger, await loadSigner(options.as));
  const keys: AgentsSetup['keys'] = [];
  for (const name of AGENT_KEYS) {
    const { key } = await loadSigner(name);
    await admitKey(writer, key, name);
    keys.push({ name, id: key.id });
  }
  return { ledger: shownPath(project.cwd, project.goalsLedger), keys, settings: hostSettings() };
}
