import type { Finding } from '../../../../core/generated/types.js';
import { groupBy } from '../../../../core/group.js';
import type { Observation } from '../../../../core/observation.js';
import { count, listSome } from '../../../../core/text.js';
import { errorIf, onePer } from '../../../../core/wording.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { installedIn, type Installed } from '../probe/inside.js';
import { assessRun, type Verdict } from './assess.js';
import { examplesOf, type Example } from './example.js';
import { runExamples } from './run.js';
import { finding } from './wording.js';

export interface Tried extends Verdict {
  example: Example;
}

/** Each failure is tried again in a process of its own, so only this many are followed up. */
export const MOST_RETRIES = 8;
const MOST_REASONS = 6;

/** `host/examples`: the README's examples use the package in ways that it allows. */
export async function probeExamples(trialFolder: TrialFolder, modules: string): Promise<Observation> {
  const installed = installedIn(trialFolder, modules);
  const { path, runnable, skipped } = examplesOf(installed.subject);
  const tried = await confirmFaults(installed, await tryExamples(installed, runnable));
  const rows: (Verdict & { line: number })[] = [
    ...tried.map((each) => ({ ...each, line: each.example.line })),
    ...skipped,
  ].sort((a, b) => a.line - b.line);
  const ran = rows.filter(({ skipReason }) => skipReason === undefined).length;
  const findings = tried.flatMap(({ example, fault, skipReason }): Finding[] => {
    if (fault === undefined || skipReason !== undefined) return [];
    const code =
      fault.kind === 'import'
        ? 'example-import-missing'
        : fault.isImportMismatch
          ? 'example-import-mismatch'
          : 'example-throws';
    const facts = { error: fault.error, usage: lineOf(example, fault.line) };
    return [finding(code, errorIf(!fault.isImportMismatch), facts, { path, line: fault.line })];
  });
  const tally = `${ran} of ${count(rows.length, 'example')} in ${path} ran${findings.length > 0 ? `, and ${findings.length} of those failed` : ''}`;
  const evidence = rows.map(
    ({ line, skipReason, fault }) =>
      `${path}:${line}: ${[skipReason ?? (fault ? 'failed' : 'ran'), fault?.error].filter(Boolean).join(': ')}\n`,
  );
  return {
    command: `run the examples in ${path}`,
    findings: onePer(findings, ({ message }) => message.split(', at `')[0] ?? ''),
    untested: [`${tally}${ran < rows.length ? `. The others, by line: ${describeSkipped(rows)}` : ''}.`],
    attachments: { examples: [`${tally}.\n`, ...evidence].join('') },
  };
}

export async function tryExamples(installed: Installed, examples: readonly Example[]): Promise<Tried[]> {
  const runs = await runExamples(installed, examples);
  return runs.map((run) => ({ example: run.example, ...assessRun(installed, run) }));
}

/** The code on one of the README's lines. */
export function lineOf({ code, line: first }: Example, line: number): string {
  const lines = code.split('\n');
  return (lines[line - first] ?? lines[0] ?? '').trim().slice(0, 160);
}

/** Examples share a process, where one can spoil the next. Only a fault that comes again when it runs alone counts. */
async function confirmFaults(installed: Installed, tried: readonly Tried[]): Promise<Tried[]> {
  const confirmed: Tried[] = [];
  let retries = 0;
  for (const each of tried) {
    const isPlain = each.fault !== undefined && each.skipReason === undefined;
    if (!isPlain || tried.length === 1) confirmed.push(each);
    else if (retries++ < MOST_RETRIES) confirmed.push(...(await tryExamples(installed, [each.example])));
    else confirmed.push({ ...each, skipReason: 'failed too, and was not tried again alone' });
  }
  return confirmed;
}

function describeSkipped(rows: readonly { line: number; skipReason?: string }[]): string {
  const skipped = rows.filter(({ skipReason }) => skipReason !== undefined);
  const reasons = [...groupBy(skipped, ({ skipReason }) => skipReason)].map(
    ([reason, own]) => `${listSome(own.map(({ line }) => String(line)))} (${reason})`,
  );
  const more = reasons.length > MOST_REASONS ? ['the evidence lists the rest'] : [];
  return [...reasons.slice(0, MOST_REASONS), ...more].join('; ');
}
