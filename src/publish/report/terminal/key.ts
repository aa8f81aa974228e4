import type { KeyChangeAnswer, ShowKeyAnswer } from '../../answers/ledger.js';

export function renderKey({ pem }: ShowKeyAnswer): string[] {
  return [pem.trimEnd()];
}

export function renderKeyChange({ id, status, role, index }: KeyChangeAnswer): string[] {
  if (index === null) return [`${id} is ${status === 'admitted' ? `admitted as ${role}` : status} already.`];
  if (status === 'admitted') return [`Admitted ${id} as ${role} (record ${index}).`];
  return [`Retired ${id} (record ${index}). Its passes no longer count; its failures still do.`];
}
