import { shortDigest } from '../../core/digest.js';
import type { ReadBack } from '../../core/generated/types.js';
import { plainDate } from './plain-text.js';

export function describeReadBack({ date, outcome, served, detail }: ReadBack): string {
  const seen = {
    same: `served the proved content (archive ${shortDigest(served?.sha256 ?? '')})`,
    different: `served OTHER content than was proved: ${detail}`,
    absent: 'did not serve this version',
  };
  return `the registry ${seen[outcome]}, on ${plainDate(date)}`;
}
