import yoctoSpinner from 'yocto-spinner';
import type { Result } from '../core/generated/types.js';
import type { RunEvent } from '../core/run-events.js';
import { releaseLabel } from '../core/subject.js';
import { count, listSome } from '../core/text.js';
import { plainLine } from '../publish/report/plain-text.js';
import { caseOn, type Outputs, outcomeWord, tailsOf } from '../publish/report/terminal/results.js';
import { styleFor } from '../publish/report/terminal/style.js';
import { printLine } from './print.js';

/** Columns kept free on the line, for the spinner, the count, and an echoed ^C. */
const SPINNER_COLUMNS = 18;

/** Off a terminal, long work tells how far it is after these waits. The last one repeats. */
const REMINDERS_MS = [5000, 30_000, 120_000];

/** Shows progress on stderr: one live line on a terminal, and anywhere else a line now and then, or one for each case. */
export async function withProgress<Answer>(
  work: (onEvent: (event: RunEvent) => void) => Promise<Answer>,
  { firstStep = 'Packing', verbose = false }: { firstStep?: string; verbose?: boolean } = {},
): Promise<{ answer: Answer; outputs: Outputs }> {
  const { stderr, env } = process;
  const style = styleFor(stderr);
  const isLive = stderr.isTTY && env['TERM'] !== 'dumb' && !env['CI'];
  const spinner = isLive ? startSpinner(firstStep) : undefined;
  const outputs = new Map<Result, Record<string, string>>();
  const running: string[] = [];
  let [done, total] = [0, 0];

  function say(line: string): void {
    spinner?.clear();
    printLine(line, stderr);
  }

  let reminder: NodeJS.Timeout | undefined;
  function remindLater([wait, ...later]: readonly number[]): void {
    reminder = setTimeout(() => {
      const now = running.length > 0 ? `, running ${plainLine(listSome(running, 2))}` : '';
      say(total === 0 ? `${firstStep}...` : `[${done}/${total}] done${now}`);
      remindLater(later.length > 0 ? later : REMINDERS_MS.slice(-1));
    }, wait);
  }
  if (!spinner && !verbose) remindLater(REMINDERS_MS);

  function onEvent(event: RunEvent): void {
    if (event.type === 'planned') {
      [done, total] = [0, event.trials];
      if (!spinner) say(`Running ${count(total, 'case')} on ${plainLine(releaseLabel(event.subject))}`);
    } else if (event.type === 'started') {
      running.push(event.id);
    } else if (event.type === 'finished') {
      const { result } = event;
      done++;
      running.splice(running.indexOf(result.case_id_or_command.id), 1);
      if (result.result !== 'pass') outputs.set(result, tailsOf(event.output));
      if (!spinner && verbose) say(`[${done}/${total}] ${outcomeWord(result, style)} ${caseOn(result)}`);
    } else {
      say(`${event.type === 'warning' ? `${style.yellow('warning:')} ` : ''}${plainLine(event.message)}`);
    }
    if (!spinner || total === 0) return;
    // A line that wraps cannot be wiped, once the terminal has echoed a key on it.
    const room = Math.max(0, (stderr.columns || 80) - SPINNER_COLUMNS);
    spinner.text = `${done}/${total} ${style.dim(plainLine(listSome(running, 2)).slice(0, room))}`;
  }

  try {
    return { answer: await work(onEvent), outputs };
  } finally {
    clearTimeout(reminder);
    spinner?.stop();
  }
}

function startSpinner(text: string): ReturnType<typeof yoctoSpinner> {
  // The spinner would exit on Ctrl-C before the run has ended its children.
  return yoctoSpinner({ text, handleSignals: false }).start();
}
