import { stripVTControlCharacters } from 'node:util';
import { parseDuration } from '../../core/duration.js';
import type { Case, GoalContract, MeasuredTree, Reading } from '../../core/generated/types.js';
import type { Cleaner } from '../../core/redact/cleaner.js';
import { settle, type Settled, type Site, withdrawFlaky } from '../run-checks.js';
import { cleanerFor, goalCase } from '../workspace.js';

const UNTESTED = [
  'Whether the command is a fair stand-in for the goal.',
  "Whether a measure's number is good enough: the judgement says that.",
];
const ID_PREFIX = 'judge/';
const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

/** Runs a contract's commands on a tree. What has no command takes the caller's reading, or has no value. */
export async function measureTree(
  site: Site,
  { criteria, failures = [], timeout }: GoalContract,
  supplied: ReadonlyMap<string, Reading>,
): Promise<MeasuredTree> {
  const timeoutMs = timeout === undefined ? undefined : parseDuration(timeout);
  const caseOf = (name: string, command: string | undefined): Case[] =>
    command === undefined
      ? []
      : [goalCase(idOf(name), [{ type: 'exec', command, expect: {} }], { untested: UNTESTED, timeoutMs })];
  const cases = [
    ...criteria.flatMap(({ name, check, measure }) => caseOf(name, check ?? measure)),
    ...failures.flatMap(({ name, unless }) => caseOf(name, unless)),
  ];
  const measures = new Set(criteria.filter(({ measure }) => measure).map(({ name }) => idOf(name)));
  const settled = await settle(site, cases);
  await withdrawFlaky(
    site,
    cases.filter(({ id }) => !measures.has(id)),
    settled,
  );
  blameFirstChange(settled);

  const clean = cleanerFor(site.project);
  function readingOf(name: string, flags: string): Reading {
    const outcome = settled.get(idOf(name));
    const given = supplied.get(name);
    if (given) return { ...given, detail: clean(given.detail) };
    if (!outcome)
      return { name, value: null, supplied: false, detail: `it has no command, so it needs ${flags}` };
    const read = measures.has(idOf(name))
      ? numberIn(outcome, clean)
      : { value: outcome.passed, detail: outcome.detail };
    return { name, supplied: false, ...read };
  }
  return {
    tree: site.snapshot.release,
    criteria: criteria.map(({ name }) => readingOf(name, '--score and --evidence')),
    failures: failures.map(({ name }) => readingOf(name, '--held or --violated')),
  };
}

function idOf(name: string): string {
  return ID_PREFIX + name;
}

/** Every reading is of one tree, so none counts after a command has changed it. */
function blameFirstChange(settled: Map<string, Settled>): void {
  const [first, ...later] = [...settled].filter(([, { treeChanged }]) => treeChanged);
  for (const [, outcome] of later.filter(([, { passed }]) => passed === null)) {
    outcome.detail = `it ran after ${first?.[0].slice(ID_PREFIX.length)} had changed the tree`;
  }
}

/** Only a bare number counts: `1.2s` and `900ms` would compare wrongly, and `1,234` has two readings. */
function numberIn({ passed, detail, stdout }: Settled, clean: Cleaner): Pick<Reading, 'value' | 'detail'> {
  if (!passed) return { value: null, detail };
  const printed = stdout.trimEnd();
  const line = stripVTControlCharacters(printed.slice(printed.lastIndexOf('\n') + 1)).trim();
  if (line.length <= 400 && NUMBER.test(line) && Number.isFinite(Number(line))) {
    return { value: Number(line), detail: `printed ${line}` };
  }
  const seen = line === '' ? 'it printed nothing' : `its last line is "${clean(line).slice(0, 80)}"`;
  return { value: null, detail: `${seen}, and a measure must print a bare number` };
}
