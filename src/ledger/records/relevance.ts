import { isEarlierVersion } from '../../core/versions.js';
import type { Release } from '../../core/generated/types.js';
import type { Wanted } from '../chain.js';

const TEXT = String.raw`("(?:[^"\\]|\\.)*")`;
const FAILED = /"result"\s*:\s*"fail"/;
const RELEASE = new RegExp(`"release_or_commit":\\{"name":${TEXT},"version":(${TEXT}|null)`);
const OUTCOME = /"result":"(pass|fail|partial)"/;
const HOST = new RegExp(`"host_and_version":\\{"name":${TEXT}`);
const CASE = new RegExp(`"case_id_or_command":\\{"id":${TEXT}`);

/**
 * Picks the records that bear on a release without parsing any, so that a long history costs little. Where the
 * JSON is laid out in another way than ours, it errs on the side of keeping.
 */
export function relevantTo({ name, version, digest }: Release): (type: string, json: string) => Wanted {
  const [quotedName, quotedVersion] = [JSON.stringify(name), JSON.stringify(version)];
  const earlier = new Map<string, boolean>();
  return (type, json) => {
    if (json.includes(digest)) return true;
    if (!json.includes(quotedName)) return false;
    const hasFailed = FAILED.test(json);
    if (type !== 'result' || (hasFailed && json.includes(quotedVersion))) return true;
    const [, about, was = 'null'] = RELEASE.exec(json) ?? [];
    const [host, id] = [HOST, CASE].map((field) => field.exec(json)?.[1]);
    if (!about || !host || !id) return true;
    if (!earlier.has(was)) earlier.set(was, was !== 'null' && isEarlierVersion(was.slice(1, -1), version));
    // On other bytes, the latest result says why a claim is stale. On earlier versions, the latest failure and the
    // latest pass say whether the case was left failing.
    const isTrial = earlier.get(was) && !json.includes('"arm":"baseline"');
    return { latestOf: about + host + id + (isTrial ? (OUTCOME.exec(json)?.[1] ?? '') : '') };
  };
}
