import type { Compared } from '../../../../core/changes.js';
import { SET_UP_CASE } from '../../../../run/workspace/host.js';
import { compareEntries } from '../../host/compare/entries.js';
import { nodeSide } from '../../host/compare/load-shapes.js';
import { installedIn } from '../../host/probe/inside.js';
import { HarnessError } from '../../../../core/errors.js';
import { promisesRuntime } from '../../read/runtimes.js';
import type { InstallerHost } from './host.js';

/**
 * `host/previous` on Bun or Deno, whose conditions can give their users other files than Node's get.
 * Where neither release promises the runtime, its users load what npm's do, and npm compares that.
 */
export async function compareOnRuntime(
  previous: InstallerHost,
  current: InstallerHost,
  runtime: string,
): Promise<Compared> {
  if (!previous.subject.isNpmPackage) return { skipped: 'it is no npm package' };
  if (![previous, current].some(({ subject }) => promisesRuntime(subject, runtime))) {
    const untested = [
      `What changed on ${runtime}: neither release has anything for it, so the host npm compares them.`,
    ];
    return { breaks: [], added: [], untested };
  }
  const [before, after] = await Promise.all([
    previous
      .projectForProbes()
      .catch((error: unknown) => (error instanceof HarnessError ? error : Promise.reject(error))),
    current.projectForProbes(),
  ]);
  if ('failure' in after) return after;
  if (before instanceof HarnessError) return { skipped: before };
  if ('failure' in before) return { skipped: 'it does not install' };
  return previous.withInstalled(SET_UP_CASE, before.dir, true, (...was) =>
    current.withInstalled(SET_UP_CASE, after.dir, true, (...is) =>
      compareEntries(nodeSide(installedIn(...was)), nodeSide(installedIn(...is))),
    ),
  );
}
