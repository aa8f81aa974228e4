import { stripVTControlCharacters } from 'node:util';
import { isObject, textOf, textsIn } from '../../../../core/json.js';

/** An error that the release's code raised, as it was reported from the sandbox. */
export interface Failure {
  name: string;
  code: string;
  message: string;
  stack: string;
  /** What `require` failed to find on the way, whether or not that was caught. */
  missed: string[];
}

const PRINTED_ERROR = /\b(\w*Error)(?: \[(\w+)\])?: (.+(?:\nRequire stack:\n.+)?)/;

/** Bun ends the report of an uncaught error with its version, and Deno names a file's URL in one. */
const UNCAUGHT = /^Bun v\d.*\)$|^error: (Uncaught|[^]*file:\/\/)/m;
const HEADLINE = /^(?:error: (?:Uncaught (?:\(in promise\) )?)?(?:(\w*Error): )?|(\w*Error): )(.+)/m;

export function failureFrom(report: unknown): Failure | undefined {
  if (!isObject(report)) return undefined;
  const text = (key: string): string => stripVTControlCharacters(textOf(report[key]) ?? '');
  return {
    name: text('name'),
    code: text('code'),
    message: text('message'),
    stack: text('stack'),
    missed: textsIn(report.missed),
  };
}

/** The error that a command caught and printed, or that a process which it started died of. */
export function failurePrinted(output: string): Failure | undefined {
  const stack = stripVTControlCharacters(output).replaceAll(/^(.{400}).+$/gm, '$1');
  const [, name = 'Error', code, message = /Cannot find (module|package) '.+/.exec(stack)?.[0]] =
    PRINTED_ERROR.exec(stack) ?? [];
  if (message === undefined) return undefined;
  return { name, code: code ?? /\bcode: '(\w+)'/.exec(stack)?.[1] ?? '', message, stack, missed: [] };
}

/** The error that Bun or Deno died of. Only Node can be watched from within, so this is read from what they print. */
export function uncaughtPrinted(output: string): Failure | undefined {
  const [, ofDeno, ofBun, message] = (UNCAUGHT.test(output) && HEADLINE.exec(output)) || [];
  if (message === undefined) return undefined;
  return { name: ofDeno ?? ofBun ?? 'Error', code: '', message, stack: output.slice(0, 4000), missed: [] };
}
