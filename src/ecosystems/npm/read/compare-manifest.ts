import { minVersion, Range, satisfies, validRange } from 'semver';
import { type Break, type Changes, diffOffers, joinChanges, type Offer } from '../../../core/changes.js';
import { textsIn, textsOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { isOptionalPeer } from './audience.js';
import { ships } from './files.js';
import { binsOf, installScriptsOf, type Manifest, readManifest } from './manifest.js';

const path = 'package.json';
const LOOSE = { loose: true };

/** What package.json says differently: its commands, and what it asks of whoever installs it. */
export function compareManifests(previous: Subject, current: Subject): Changes {
  if (!previous.isNpmPackage || !current.isNpmPackage) return joinChanges();
  const [before = {}, after = {}] = [readManifest(previous), readManifest(current)];
  const breaks = [
    ...(hasDependencies(before) ? [] : droppedEngines(before, after, current)),
    ...droppedPlatforms(before, after, current),
    ...stricterPeers(before, after, current),
  ];
  if (!hasInstallScript(before, previous) && hasInstallScript(after, current)) {
    breaks.push({
      kind: 'install-script',
      what: 'The package has an install script now',
      usage: `pnpm add --strict-dep-builds ${current.release.name}`,
      detail: 'the script has to be approved',
      doubt: 'the package may work without its script',
      path,
    });
  }
  return joinChanges(diffOffers(commandsOf(before, previous), commandsOf(after, current)), { breaks });
}

function commandsOf(manifest: Manifest, subject: Subject): Offer[] {
  return [...binsOf(manifest, subject)]
    .filter(([, file]) => ships(subject, file))
    .map(([name]) => ({ kind: 'command', what: `the command \`${name}\``, usage: `npx --no ${name}`, path }));
}

function hasInstallScript(manifest: Manifest, subject: Subject): boolean {
  return installScriptsOf(manifest).size > 0 || ships(subject, 'binding.gyp');
}

/** If the previous release has, the npm host compares `engines`, since it knows what the dependencies need. */
export function hasDependencies(manifest: Manifest): boolean {
  return textsOf(manifest.dependencies).size > 0;
}

/** `needs` are the `engines` of the previous release's dependencies. */
export function droppedEngines(
  before: Manifest,
  after: Manifest,
  { release }: Subject,
  needs: readonly unknown[] = [],
): Break[] {
  return [...textsOf(after.engines)].flatMap(([engine, range]): Break[] => {
    const was = textsOf(before.engines).get(engine);
    const refusesThisNode = engine === 'node' && !satisfies(process.versions.node, range, LOOSE);
    const limits = needs.flatMap((each) => textsOf(each).get(engine) ?? []).filter(isRange);
    const preferred = refusesThisNode && !was ? [process.versions.node] : [];
    const worked = droppedVersion([was ?? '*', ...limits], range, preferred);
    const dropped = worked ?? droppedVersion([was ?? '*'], range, preferred);
    // npm and Yarn look only at these when they install. An editor looks at `vscode`.
    if (dropped === undefined || !/^(?:node|npm|yarn|vscode)$/.test(engine)) return [];
    return [
      {
        kind: 'engines',
        what: `\`engines.${engine}\` drops a version`,
        usage: `npm install --engine-strict ${release.name}  # on ${engine} ${dropped}`,
        detail: `it was ${was ?? 'not set'}, and is ${range}`,
        ...(worked === undefined && { doubt: "the previous release's dependencies already ruled it out" }),
        ...(was === undefined && !refusesThisNode && { doubt: 'the previous release promised no version' }),
        path,
      },
    ];
  });
}

function droppedPlatforms(before: Manifest, after: Manifest, { release }: Subject): Break[] {
  const allows = (list: readonly string[], name: string): boolean =>
    !list.includes(`!${name}`) &&
    (list.some((each) => each === name || each === 'any') || list.every((each) => each.startsWith('!')));
  return Object.entries({ os: ['linux', 'darwin', 'win32'], cpu: ['x64', 'arm64'] }).flatMap(
    ([field, usual]) => {
      const [was, is] = [textsIn(before[field]), textsIn(after[field])];
      return [...new Set([...usual, ...was])]
        .filter((name) => !name.startsWith('!') && allows(was, name) && !allows(is, name))
        .map((name): Break => ({
          kind: 'engines',
          what: `\`${field}\` drops ${name}`,
          usage: `npm install ${release.name}  # on ${name}`,
          path,
        }));
    },
  );
}

function stricterPeers(before: Manifest, after: Manifest, { release }: Subject): Break[] {
  return [...textsOf(after.peerDependencies)].flatMap(([peer, range]): Break[] => {
    const was = textsOf(before.peerDependencies).get(peer);
    if (!isOptionalPeer(after, peer) && (was === undefined || isOptionalPeer(before, peer))) {
      const usage = `npm install --legacy-peer-deps ${release.name} && npm ls ${peer}`;
      const detail = `users have to install ${peer}@${range}`;
      return [{ kind: 'peer', what: `${peer} is a new required peer`, usage, detail, path }];
    }
    const dropped = was === undefined ? undefined : droppedVersion([was], range);
    if (dropped === undefined) return [];
    const lowest = minVersion(range, LOOSE);
    const isSibling = peer.startsWith('@') && peer.split('/')[0] === release.name.split('/')[0];
    const movesInStep =
      lowest?.version === release.version || (isSibling && satisfies(lowest ?? '', `^${dropped}`, LOOSE));
    return [
      {
        kind: 'peer',
        what: `The range of the peer ${peer} is narrower`,
        usage: `npm install ${peer}@${dropped} ${release.name}`,
        detail: `it was ${was}, and is ${range}`,
        ...(movesInStep && { doubt: 'the two packages are released together' }),
        path,
      },
    ];
  });
}

/** A version that all of `was` allow and `is` does not. If there is one, there is one at an edge of a range. */
function droppedVersion(
  was: readonly string[],
  is: string,
  preferred: readonly string[] = [],
): string | undefined {
  const ranges = [...new Set([...was, is])];
  if (!ranges.every(isRange)) return undefined;
  const edges = ranges
    .flatMap((range) => new Range(range, LOOSE).set.flat())
    .filter(({ value }) => value !== '')
    .flatMap(({ semver: { major, minor, patch } }) =>
      [0, 1].map((step) => `${major}.${minor}.${patch + step}`),
    );
  return [...preferred, ...edges, '0.0.0'].find(
    (version) => !satisfies(version, is, LOOSE) && was.every((range) => satisfies(version, range, LOOSE)),
  );
}

function isRange(text: string): boolean {
  return validRange(text, LOOSE) !== null;
}
