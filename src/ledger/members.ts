import { ProofError } from '../core/errors.js';
import type { KeyInfo, Role } from '../core/generated/types.js';
import type { Entry } from './entry.js';
import { type Head, memberOf } from './head.js';
import { isLastOwner, keyResource, ownDraft } from './own-records.js';
import type { Writer } from './writer.js';

/** Admits a key, or changes its role. Resolves to undefined when it has that role already. */
export async function admitKey(writer: Writer, { id, pem }: KeyInfo, role: Role): Promise<Entry | undefined> {
  const [entry] = await writer.appendWith((head) => {
    requireOwner(writer, 'admit a key');
    const known = memberOf(head, id);
    if (known?.status === 'admitted' && known.role === role) return [];
    if (role !== 'owner') keepAnOwner(head, id);
    return [ownDraft(head, 'key', keyResource({ id, pem }), { action: 'admit', key: { id, pem }, role })];
  });
  return entry;
}

/** Retires a key that was admitted or merged. Resolves to undefined when it is retired already. */
export async function retireKey(writer: Writer, id: string): Promise<Entry | undefined> {
  const [entry] = await writer.appendWith((head) => {
    requireOwner(writer, 'retire a key');
    const known = memberOf(head, id);
    if (!known) {
      const message = `the ledger ${writer.dir} has no key ${id}`;
      throw new ProofError('key-unknown', message, '`proofledger audit` lists its keys.');
    }
    if (known.status === 'retired') return [];
    keepAnOwner(head, id);
    return [
      ownDraft(head, 'key', keyResource(known.key), { action: 'retire', key: known.key, role: known.role }),
    ];
  });
  return entry;
}

export function requireOwner({ role, signer, dir }: Writer, job: string): void {
  if (role === 'owner') return;
  const message = `only an owner can ${job}, and your key ${signer.key.id} is a ${role} in ${dir}`;
  throw new ProofError('key-not-owner', message, "Ask an owner, or sign with an owner's key: --as NAME.");
}

function keepAnOwner(head: Head, id: string): void {
  if (!isLastOwner(head, id)) return;
  const next = 'Admit another owner first: proofledger key add FILE --role owner';
  throw new ProofError('key-last-owner', `${id} is the ledger's only owner`, next);
}
