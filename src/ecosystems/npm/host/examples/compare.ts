import { type Break, type Changes, joinChanges } from '../../../../core/changes.js';
import { count } from '../../../../core/text.js';
import type { Installed } from '../probe/inside.js';
import { examplesOf } from './example.js';
import { lineOf, MOST_RETRIES, tryExamples, type Tried } from './probe.js';

/** An example of the previous release's README that ran cleanly there, and fails on this release, is a break. */
export async function compareExamples(previous: Installed, current: Installed): Promise<Changes> {
  const { path, runnable, skipped } = examplesOf(previous.subject);
  if (runnable.length + skipped.length === 0) return joinChanges();
  // Most releases break no example, and then the previous release need not run any.
  const now = await tryExamples(current, runnable);
  const failing = now.filter(({ fault }) => fault !== undefined);
  const before = await tryExamples(
    previous,
    failing.map(({ example }) => example),
  );
  const suspects = failing.filter((_, index) => ranCleanly(before[index]));

  const breaks: Break[] = [];
  const errors = suspects.map(({ fault }) => fault?.error);
  for (const { example } of suspects
    .filter(({ fault }, index) => errors.indexOf(fault?.error) === index)
    .slice(0, MOST_RETRIES)) {
    // Both run it again alone, since examples in one process can spoil each other, and some depend on chance.
    const [[was], [is]] = await Promise.all([
      tryExamples(previous, [example]),
      tryExamples(current, [example]),
    ]);
    if (!ranCleanly(was) || is?.fault === undefined) continue;
    const heading = example.headings.at(-1);
    breaks.push({
      kind: 'example',
      what: `An example of the previous README${heading ? `, under "${heading}",` : ''} no longer runs`,
      usage: lineOf(example, is.fault.line),
      detail: `${is.fault.error} (line ${is.fault.line})`,
      path,
      name: is.fault.name,
    });
  }
  const ran = now.filter(ranCleanly).length + suspects.length;
  const all = count(runnable.length + skipped.length, 'example');
  return { breaks, added: [], untested: [`${ran} of ${all} in the previous ${path} ran on this release.`] };
}

function ranCleanly(tried: Tried | undefined): boolean {
  return tried !== undefined && tried.fault === undefined && tried.skipReason === undefined;
}
