// Which runtimes, and which versions of Node, a release says that it works on.
import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import { textsOf } from '../../../core/json.js';
import type { FileTree } from '../../../core/subject.js';
import { readShipped } from '../../../subject/locate.js';
import { nodeRange } from './audience.js';
import { privateImportsOf, subpathsOf, targetsIn } from './exports.js';
import { binsOf, readManifest } from './manifest.js';

const OLDEST_NODE = 18;
/** Where a range has no upper end, this stands for it. Planning asks no server, so it is a constant. */
const NEWEST_NODE = 26;

export function isOtherRuntime(name: string): name is 'bun' | 'deno' {
  return name === 'bun' || name === 'deno';
}

/** Whether `engines`, a condition or a command's first line names the runtime, which is `bun` or `deno`. */
export function promisesRuntime(tree: FileTree, runtime: string): boolean {
  const commands = [...binsOf(readManifest(tree) ?? {}, tree).values()];
  return (
    namesInEngines(tree, runtime) ||
    hasCondition(tree, runtime) ||
    commands.some((path) => isCommandFor(tree, path, runtime))
  );
}

export function namesInEngines(tree: FileTree, runtime: string): boolean {
  return textsOf(readManifest(tree)?.engines).has(runtime);
}

/** Whether `exports` or `imports` picks a file by this condition. */
export function hasCondition(tree: FileTree, condition: string): boolean {
  const manifest = readManifest(tree) ?? {};
  const values = [...(subpathsOf(manifest)?.values() ?? []), ...privateImportsOf(manifest).values()];
  return values.some((value) =>
    targetsIn(value).some((target) => target.value !== null && target.conditions.includes(condition)),
  );
}

export function isCommandFor(tree: FileTree, path: string, runtime: string): boolean {
  return new RegExp(`^#!.*[/ ]${runtime}\\b`).test(readShipped(tree, path)?.toString('utf8', 0, 200) ?? '');
}

/** The lowest and the highest major version that `engines.node` allows, from 18 on. */
export function promisedNodes(tree: FileTree): number[] {
  const range = nodeRange(readManifest(tree) ?? {});
  if (range === undefined) return [];
  const last = Math.max(NEWEST_NODE, minVersion(range, { loose: true })?.major ?? 0);
  const majors = Array.from(
    { length: Math.min(last, 99) - OLDEST_NODE + 1 },
    (_, index) => OLDEST_NODE + index,
  );
  const allowed = majors.filter((major) => intersects(`${major}.x`, range, { loose: true }));
  return [...new Set([...allowed.slice(0, 1), ...allowed.slice(-1)])];
}
