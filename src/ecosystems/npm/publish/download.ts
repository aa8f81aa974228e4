import { mkdtemp, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { releaseLabel } from '../../../core/subject.js';
import { askRegistry, causeOf, registryFailure } from '../read/ask-registry.js';
import { publishRegistries } from '../read/published.js';
import type { Outgoing } from './upload.js';

/** `corrupt` is an archive that npm refuses, since it does not match the registry's own checksum. */
export type Download = { archive: string } | 'absent' | 'corrupt';

const ALWAYS = ['--ignore-scripts', '--loglevel=error', '--dry-run=false', '--offline=false'];

/** Fetches a version from where npm would publish it. The cache is empty, so only the registry can answer. */
export async function downloadAfresh(outgoing: Outgoing, scratch: string): Promise<Download> {
  const { release, manifest, npmArgs } = outgoing;
  const label = releaseLabel(release);
  const [out, cache] = [await mkdtemp(join(scratch, 'served-')), await mkdtemp(join(scratch, 'cache-'))];
  const answer = await askRegistry(outgoing, [
    'pack',
    label,
    ...publishRegistries(manifest?.['publishConfig']).map(([key, url]) => `--${key}=${url}`),
    // These can name a registry too. Of two flags for one setting, npm takes the last.
    ...npmArgs,
    `--pack-destination=${out}`,
    `--cache=${cache}`,
    ...ALWAYS,
  ]);
  const [file] = await readdir(out);
  if (answer.ok && file !== undefined) return { archive: join(out, file) };
  if (/^(E404|ETARGET|ENOVERSIONS)$/.test(answer.code ?? '')) return 'absent';
  if (/^(EINTEGRITY|TAR_.*|Z_DATA_ERROR)$/.test(answer.code ?? '')) return 'corrupt';
  throw registryFailure(label, causeOf(answer));
}
