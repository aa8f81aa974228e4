import { join } from 'node:path';
import type { MovedDependency } from '../answers/export.js';
import { claimKey } from '../../core/assessment.js';
import type { Claim, Result } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { isObject, parseJsonObject } from '../../core/json.js';
import { readEvidence } from '../../ledger/evidence.js';
import type { SoundExport } from './check.js';
import { NAMES } from './layout.js';

/** The evidence that says what an install resolved: lines of NAME@VERSION, or else npm's lockfile. */
const LABELS = ['dependencies', 'lockfile'];

/** A replay's evidence, by claim and then by label. */
export type Outputs = Map<string, Readonly<Record<string, string>>>;
type Recorded = ReadonlyMap<string, readonly Result[]>;

function labelOf({ evidence = {} }: Result): string | undefined {
  return LABELS.find((label) => label in evidence);
}

/** The claims that recorded what an install resolved, on a setup that was replayed without them. */
export function installsBehind(claims: readonly Claim[], recorded: Recorded, outputs: Outputs): Claim[] {
  const replayed = claims.filter((claim) => outputs.has(claimKey(claim)));
  return claims.filter(
    (claim) =>
      !replayed.includes(claim) &&
      replayed.some(({ setup }) => setup === claim.setup) &&
      recorded.get(claimKey(claim))?.some(labelOf),
  );
}

/** The dependencies that a replay resolved otherwise than the latest recorded install on the same host. */
export async function dependenciesMoved(replay: {
  dir: string;
  sound: SoundExport;
  recorded: Recorded;
  outputs: Outputs;
}): Promise<MovedDependency[]> {
  const { dir, sound, recorded, outputs } = replay;
  const moved = new Map<string, MovedDependency>();
  for (const [key, texts] of outputs) {
    const install = recorded.get(key)?.findLast(labelOf);
    const label = install && labelOf(install);
    const text = label && texts[label];
    if (!text) continue;
    const stored = await readEvidence(
      join(dir, NAMES.ledger),
      install.evidence?.[label] ?? '',
      sound.records.reading.head,
    );
    if (stored.status !== 'present') continue;
    const [before, after] = [versionsIn(stored.bytes.toString()), versionsIn(text)];
    const host = install.host_and_version.name;
    for (const name of new Set([...before.keys(), ...after.keys()])) {
      const [was = null, is = null] = [before.get(name), after.get(name)];
      if (was !== is) moved.set(`${name} ${host} ${was} ${is}`, { name, host, recorded: was, replayed: is });
    }
  }
  return [...moved.keys()].sort().flatMap((key) => moved.get(key) ?? []);
}

/** By name. A package may be installed in several versions. */
function versionsIn(text: string): Map<string, string> {
  const packages = parseJsonObject(text)?.['packages'];
  const lines = isObject(packages)
    ? Object.entries(packages).map(([folder, locked]) =>
        isObject(locked) && typeof locked['version'] === 'string'
          ? `${folder.split('node_modules/').at(-1)}@${locked['version']}`
          : '',
      )
    : text.split('\n');
  const pairs = [...new Set(lines)].flatMap((line) => {
    const [, name, version] = /^(@?[^@\s]+)@(\S+)$/.exec(line) ?? [];
    return name && version ? { name, version } : [];
  });
  return new Map(
    [...groupBy(pairs, ({ name }) => name)].map(([name, own]) => [
      name,
      own
        .map(({ version }) => version)
        .sort()
        .join(', '),
    ]),
  );
}
