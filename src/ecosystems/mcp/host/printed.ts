// Reads what a program printed when it failed.

const ASKS_FOR =
  /\b(?:require[ds]|needs|missing|without|not (?:set|defined|provided)|must be|please (?:set|provide))\b/i;
const VARIABLE_NAME = /\b(?!ERR_)[A-Z][A-Z\d]{0,40}(?:_[A-Z\d]{1,40}){1,8}\b/g;
/** A program may well choke on its input, so a syntax error in JSON is not among these, nor a value that is undefined. */
const BROKEN_CODE = [
  /MODULE_NOT_FOUND|\bERR_(?:REQUIRE_(?:ESM|ASYNC)|PACKAGE_(?:PATH|IMPORT)|UNSUPPORTED_DIR_IMPORT|UNKNOWN_FILE_EXT)/,
  /SyntaxError(?!.*JSON)|ReferenceError|TypeError: .* is not a (?:function|constructor)/,
  /^(?:Name|Indentation)Error\b/m,
];
const QUOTED_CHARACTERS = 300;

/** Whether it crashed in a way that no argument, variable or input would mend. */
export function saysCodeIsBroken(output: string): boolean {
  return BROKEN_CODE.some((pattern) => pattern.test(output));
}

/** Many a healthy program refuses to start without its API key, and says which variable should hold it. */
export function variablesAskedFor(output: string, given: ReadonlySet<string>): string[] {
  const lines = (errorLine(output) ?? output).split('\n').filter((line) => ASKS_FOR.test(line));
  return [...new Set(lines.flatMap((line) => line.match(VARIABLE_NAME) ?? []))].filter(
    (name) => !given.has(name),
  );
}

/** The line of a crash that says why, rather than the stack below it. */
function errorLine(output: string): string | undefined {
  return output.split('\n').findLast((line) => /^\w*(?:Error|Exception)\b/i.test(line));
}

export function lastLine(output: string): string | undefined {
  const line = errorLine(output) ?? output.trim().split('\n').at(-1);
  return line ? quote(line.trim()) : undefined;
}

/** On one line. It cuts between words, since half of a secret would no longer be masked. */
export function quote(text: string): string {
  const line = text.replaceAll(/\s+/g, ' ');
  if (line.length <= QUOTED_CHARACTERS) return line;
  return `${line.slice(0, Math.max(0, line.lastIndexOf(' ', QUOTED_CHARACTERS)))} ...`;
}
