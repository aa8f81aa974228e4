import { stripVTControlCharacters } from 'node:util';
import { parseDuration } from '../../core/duration.js';
import type { Case, GoalContract, MeasuredTree, Reading } from '../../core/generated/types.js';
import type { Cleaner } from '../../core/redact/cleaner.js';
import { throwHarnessFault } from '../check-detail.js';
import { withdrawFlaky } from '../flaky.js';
import {
  changedTheTree,
  type CheckContext,
  type CheckOutcome,
  cleanerFor,
  goalCase,
  runChecks,
} from '../run-checks.js';

const UNTESTED = [
  'Whether the command is a fair stand-in for the goal.',
  "Whether a measure's number is good enough: the judgement says that.",
];
const ID_PREFIX = 'judge/';
const NUMBER = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i;

/** Runs a contract's commands on a tree. What has no command takes the caller's reading, or has no value. */
export async function measureTree(
  context: CheckContext,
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
  const outcomes = await runChecks(context, cases);
  for (const { result } of outcomes) throwHarnessFault(result);
  const checks = outcomes.filter(({ id }) => !measures.has(id));
  await withdrawFlaky(context.project, checks);
  blameFirstChange(outcomes);

  const clean = cleanerFor(context.project);
  function readingOf(name: string, flags: string): Reading {
    const outcome = outcomes.find(({ id }) => id === idOf(name));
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
    tree: context.snapshot.release,
    criteria: criteria.map(({ name }) => readingOf(name, '--score and --evidence')),
    failures: failures.map(({ name }) => readingOf(name, '--held or --violated')),
  };
}

function idOf(name: string): string {
  return ID_PREFIX + name;
}

/** Once a command has changed the tree, no later reading counts. Each then names that command. */
function blameFirstChange(outcomes: readonly CheckOutcome[]): void {
  const [first, ...later] = outcomes.filter(changedTheTree);
  for (const outcome of later.filter(({ passed }) => passed === null)) {
    outcome.detail = `it ran after ${first?.id.slice(ID_PREFIX.length)} had changed the tree`;
  }
}

/** Only a bare number counts: `1.2s` and `900ms` would compare wrongly, and `1,234` has two readings. */
function numberIn(
  { passed, detail, observation }: CheckOutcome,
  clean: Cleaner,
): Pick<Reading, 'value' | 'detail'> {
  if (!passed) return { value: null, detail };
  const printed = observation.stdout?.text.trimEnd() ?? '';
  const line = stripVTControlCharacters(printed.slice(printed.lastIndexOf('\n') + 1)).trim();
  if (line.length <= 400 && NUMBER.test(line) && Number.isFinite(Number(line))) {
    return { value: Number(line), detail: `printed ${line}` };
  }
  const seen = line === '' ? 'it printed nothing' : `its last line is "${clean(line).slice(0, 80)}"`;
  return { value: null, detail: `${seen}, and a measure must print a bare number` };
}
