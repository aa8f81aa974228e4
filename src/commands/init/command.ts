import type { CaseSource } from '../../core/generated/types.js';
import { type Attempt, BUILD_FIRST, familyName, looking, type Starter, steadyPhrase } from './starter.js';

const UNKNOWN_OPTION = '--no-such-option';
const STACK_TRACE = /^\s+at .+:\d+:\d+\)?$/m;

export function commandStarter(command: string): Starter {
  return {
    name: familyName('cli', command),
    about: `the command ${command}`,
    advice: [
      'These hold the command to what it printed when they were written.',
      'Next, add a pair for its real work: give it `files`, and expect its output and the files that it writes.',
    ],
    otherwise: `It printed no help for --help. ${BUILD_FIRST}`,
    looks: ['--help', UNKNOWN_OPTION].map((flag) => looking({ run: [command, flag] })),
    propose: (seen) => commandCases(command, seen),
  };
}

function commandCases(command: string, [help, refusal]: readonly Attempt[]): CaseSource[] {
  const usage = expectationOf(help, /^usage\b.*\w/i);
  if (!usage) return [];
  const complaint =
    refusal?.exit === 0 ? undefined : expectationOf(refusal, /no-such-option|unknown|invalid/i);

  const run = (flag: string): CaseSource['run'] =>
    /^[\w.-]+$/.test(command) ? `${command} ${flag}` : [command, flag];
  const explains: CaseSource = {
    id: 'explains-itself',
    kind: 'positive',
    run: run('--help'),
    expect: usage,
    untested: 'The work that the command is for.',
  };
  const refuses: CaseSource = {
    id: 'refuses-an-unknown-option',
    kind: 'negative',
    run: run(UNKNOWN_OPTION),
    expect: { ...complaint, workspace: 'unchanged' },
    untested: 'Other bad arguments.',
  };
  const leavesFilesAlone: CaseSource = {
    id: 'changes-nothing-on-help',
    kind: 'negative',
    run: run('--help'),
    expect: { exit: usage.exit, workspace: 'unchanged' },
    untested: 'Bad arguments, and files outside the workspace.',
  };
  return [explains, ...(complaint ? [refuses] : []), leavesFilesAlone];
}

/** Turns what a command did into what a case expects. A crash or a missing command is never expected. */
function expectationOf(attempt: Attempt | undefined, preferred: RegExp): CaseSource['expect'] {
  if (attempt?.exit === undefined || attempt.exit >= 126) return undefined;
  const { exit, output } = attempt;
  if (Object.values(output).some((text) => STACK_TRACE.test(text))) return undefined;
  const streams = exit === 0 ? ['stdout', 'stderr'] : ['stderr', 'stdout'];
  const [matcher] = streams.flatMap((stream) => {
    const contains = steadyPhrase(output[stream] ?? '', preferred);
    return contains === undefined ? [] : [{ [stream]: { contains } }];
  });
  return matcher && { exit, ...matcher };
}
