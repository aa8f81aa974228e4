import type { Release } from '../../core/generated/types.js';
import type { Wanted } from '../chain.js';

const TEXT = String.raw`("(?:[^"\\]|\\.)*")`;
const FAILED = /"result"\s*:\s*"fail"/;
const NAME = new RegExp(`"release_or_commit":\\{"name":${TEXT}`);
const HOST = new RegExp(`"host_and_version":\\{"name":${TEXT}`);
const CASE = new RegExp(`"case_id_or_command":\\{"id":${TEXT}`);

/**
 * Picks the records that bear on a release without parsing any, so that a long history costs little. Where the
 * JSON is laid out in another way than ours, it errs on the side of keeping.
 */
export function relevantTo({ name, version, digest }: Release): (type: string, json: string) => Wanted {
  const [quotedName, quotedVersion] = [JSON.stringify(name), JSON.stringify(version)];
  return (type, json) => {
    if (json.includes(digest)) return true;
    if (!json.includes(quotedName)) return false;
    if (type !== 'result' || (FAILED.test(json) && json.includes(quotedVersion))) return true;
    // A result on other bytes only explains why a claim is stale, and the latest does that best.
    const [about, host, id] = [NAME, HOST, CASE].map((field) => field.exec(json)?.[1]);
    return about && host && id ? { latestOf: about + host + id } : true;
  };
}
