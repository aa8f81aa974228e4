import type { Project } from '../plan/config/project.js';
import { UnsoundLedger } from '../core/errors.js';
import { listOf } from '../core/option-checks.js';
import type { AccessOptions } from '../core/options.js';
import { type Head, memberOf } from '../ledger/head.js';
import { admitKey } from '../ledger/members.js';
import { damageError, type Reading, readingOf, readLedger } from '../ledger/read.js';
import { openWriter, type Writer } from '../ledger/writer.js';
import { loadSigner, ownKeys, type Signer } from '../ledger/signing/signer.js';
import { fingerprintsOf } from '../ledger/signing/trust.js';

/** The two keys that agents use, each named after its role. */
export const AGENT_KEYS = ['worker', 'reviewer'] as const;

/** Opens the goals ledger for one key, and makes it if it is new. It rejects when the key may not append. */
export async function openGoals(project: Project, options: AccessOptions): Promise<Writer> {
  const { goalsLedger } = project;
  const reading = await readLedger(goalsLedger, { trust: 'anyone', keep: () => false });
  requireIntact(project, reading);
  await requireTrusted(project, reading.head, options);
  const signer = await loadSigner(options.as);
  await admitOnFirstUse(goalsLedger, reading.head, options.as, signer);
  return openWriter(goalsLedger, signer);
}

export function requireIntact({ goalsLedger }: Project, { intact, findings }: Reading): void {
  if (!intact) throw damageError(goalsLedger, findings);
}

/** A goal holds commands that get run, so a stranger's ledger that came with a checkout is refused. */
export async function requireTrusted(project: Project, head: Head, options: AccessOptions): Promise<void> {
  const own = (await ownKeys()).map(({ id }) => id);
  const keys = [
    ...own,
    ...(await fingerprintsOf({ keys: listOf(options.trust), dir: project.cwd })),
    ...(await fingerprintsOf({ keys: project.trust, dir: project.configDir })),
  ];
  const [fault] = readingOf(head, [], { keys, source: 'your keys, the config and --trust' }).findings;
  if (fault && !own.some((id) => memberOf(head, id)?.status === 'admitted')) {
    throw new UnsoundLedger('untrusted', `in ${project.goalsLedger}, ${fault.message}`, fault.next ?? '');
  }
}

/**
 * Admits an agent's key the first time that it writes, so that the plugin needs no setup. It needs the owner's
 * key on this machine, and never brings back a key that was retired. No agent's key becomes an owner.
 */
async function admitOnFirstUse(
  ledger: string,
  head: Head,
  name: string | undefined,
  { key }: Signer,
): Promise<void> {
  const role = AGENT_KEYS.find((known) => known === name);
  if (!role || memberOf(head, key.id)) return;
  const owner = await loadSigner();
  const member = memberOf(head, owner.key.id);
  if (head.size > 0 && (member?.role !== 'owner' || member.status !== 'admitted')) return;
  await admitKey(await openWriter(ledger, owner), key, role);
}
