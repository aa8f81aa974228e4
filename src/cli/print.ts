import { jsonForLog, withoutCiCommands } from '../core/ci-commands.js';
import { errnoOf, type ErrorFields, explained, UnsoundLedger } from '../core/errors.js';
import { printable } from '../core/text.js';
import { type Style, styleFor } from '../publish/report/terminal/style.js';

// A reader that has seen enough, such as `head`, is no error.
process.stdout.on('error', (error) => {
  if (errnoOf(error) !== 'EPIPE') throw error;
});

/** All text goes out through this, so that nothing that a release printed can give orders to a CI system. */
export function printLine(text: string, stream: NodeJS.WriteStream = process.stdout): void {
  stream.write(`${withoutCiCommands(text)}\n`);
}

export function printJson(value: unknown, indent?: number): void {
  process.stdout.write(`${jsonForLog(value, indent)}\n`);
}

/** Prints a verb's answer as JSON or as lines for people. An `error` in it makes the exit code 2, and `ok: false` 1. */
export function printAnswer<Answer extends object>(
  answer: Answer,
  { json }: { json?: boolean },
  render: (answer: Answer, style: Style) => readonly string[],
): void {
  if (json) printJson(answer, 2);
  else printLine(render(answer, styleFor(process.stdout)).join('\n'));
  if ('error' in answer && answer.error) complain(answer.error as ErrorFields);
  if ('ok' in answer && answer.ok === false) process.exitCode ??= 1;
}

/** Prints why the job could not be done, and makes the exit code 2, or 1 where the ledger is unsound. */
export function printError(thrown: unknown, json: boolean): void {
  const { code, message, next } = explained(thrown);
  const isNo = thrown instanceof UnsoundLedger;
  if (isNo) process.exitCode ??= 1;
  complain({ code, message, next });
  const answer = { ...(isNo && { ok: false }), error: { code, message, next } };
  if (json) printJson(answer, 2);
  if (process.env['PROOFLEDGER_DEBUG']) console.error(thrown);
}

export function complain({ message, next }: ErrorFields): void {
  const style = styleFor(process.stderr);
  printLine(`${style.red('error:')} ${printable(message)}\n${printable(next)}`, process.stderr);
  process.exitCode ??= 2;
}
