import { type Context, createContext, Script } from 'node:vm';
import { formatDuration } from '../core/duration.js';
import { ProofError } from '../core/errors.js';
import { LIMITS } from '../core/limits.js';

const CALL = new Script('work()');
let context: Context | undefined;

/**
 * Compiles a user's pattern, and throws a SyntaxError if it is none. Unicode mode makes `\p{L}` work
 * but forbids harmless escapes such as `\-`, so it is used only where the pattern allows it.
 */
export function compilePattern(source: string, flags = ''): RegExp {
  try {
    return new RegExp(source, `${flags}u`);
  } catch (error) {
    // Outside Unicode mode these would quietly stand for their own letters.
    if (/(?<!\\)(?:\\\\)*\\[pPu]\{/.test(source)) throw error;
    return new RegExp(source, flags);
  }
}

/** Whether a pattern, such as `x*` or `yes|`, is content with nothing at all, and so finds a match in every text. */
export function matchesAnyText(source: string): boolean {
  if (source === '^.*$') return true;
  const unanchored = source.startsWith('^') ? source.slice(1) : source.replace(/(?<!\\)\$$/, '');
  const looksAround = /(?<!\[)\^|\$|\\[bB]|\(\?<?[=!]/.test(unanchored);
  return !looksAround && execPattern(compilePattern(source), '') !== null;
}

/** The first match of a user's pattern. Throws a ProofError when the search does not end in time. */
export function execPattern(pattern: RegExp, text: string): RegExpExecArray | null {
  return withinPatternLimit(
    () => pattern.exec(text),
    () => `the pattern /${pattern.source}/`,
  );
}

/** Stops synchronous `work` that runs users' patterns once its time is up. `culprit` names what was running. */
export function withinPatternLimit<T>(work: () => T, culprit: () => string): T {
  context ??= createContext();
  context['work'] = work;
  try {
    return CALL.runInContext(context, { timeout: LIMITS.patternMs }) as T;
  } catch (error) {
    // The timeout is an Error of the other context, so `instanceof` cannot tell it.
    const timedOut = (error as { code?: unknown }).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT';
    if (!timedOut && !(error instanceof RangeError)) throw error;
    const why = timedOut ? `did not finish in ${formatDuration(LIMITS.patternMs)}` : 'ran out of stack';
    throw new ProofError(
      'pattern-timeout',
      `${culprit()} ${why}`,
      'Simplify it. A repeat inside a repeat, such as (a+)+, can take for ever on text that almost matches.',
      { cause: error },
    );
  } finally {
    context['work'] = undefined;
  }
}
