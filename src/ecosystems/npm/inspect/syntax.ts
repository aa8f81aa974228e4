// The parser reads standard JavaScript. Packages also ship JSX, Flow and proposals, for consumers that compile them.

export interface SyntaxFault {
  /** The parser's words, without the position. */
  reason: string;
  offset: number;
}

/** JSX, a decorator, or an import that only a compiler reads. */
const STARTS_DIALECT = /^[<@]/;
const DIALECT_LINE =
  /^\s*((import|export)\s+(type|typeof|source|defer)\b|export\s+\w+\s+from\b|(static\s+)?accessor\s)/;
/** No dialect goes on with one of these, or with the end of the file, where JavaScript cannot. */
const ENDS_TOO_EARLY = /^([;)\]}]|$)/;

/**
 * Whether a file that does not parse is broken, and not written in a dialect. `isCompiled` says that its consumer
 * compiles it, as React Native does, so that it may also hold type annotations.
 */
export function isSyntaxError(source: string, { offset, reason }: SyntaxFault, isCompiled: boolean): boolean {
  const rest = source.slice(offset, offset + 1);
  const lineStart = source.lastIndexOf('\n', offset - 1) + 1;
  if (STARTS_DIALECT.test(rest) || DIALECT_LINE.test(source.slice(lineStart, lineStart + 200))) return false;
  // A command may be a shell script that starts Node, whatever its extension.
  if (/^#!.*\b(ba)?sh\b/.test(source) || reason.includes('stack')) return false;
  const mayHaveTypes = isCompiled || /@(no)?flow\b/.test(source.slice(0, 2000));
  if (!mayHaveTypes) return true;
  // `f<T>()` reads as two comparisons, up to its last parenthesis.
  return ENDS_TOO_EARLY.test(rest) && !source.slice(lineStart, offset).includes('>');
}
