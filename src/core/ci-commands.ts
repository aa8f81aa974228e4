// CI systems obey certain lines in a job's log, such as `::error::` and `##[error]`. What a release prints ends up
// in that log, so the first character of each such mark is spelled out.

/** GitHub's older commands, and those of Azure Pipelines and TeamCity. They count anywhere in a line. */
const IN_A_LINE = /#(?=#(?:vso|teamcity)?\[)/gi;
/** GitHub's commands count at the start of a line, after any white space. */
const AT_A_LINE_START = /^([^\S\n]*):(?=:[a-z])/gim;

export function withoutCiCommands(text: string): string {
  return withoutInlineCiCommands(text).replace(AT_A_LINE_START, String.raw`$1\x3a`);
}

export function withoutInlineCiCommands(text: string): string {
  return text.replace(IN_A_LINE, String.raw`\x23`);
}

/** JSON that parses to the same value. No line of JSON can start with a colon. */
export function jsonForLog(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(IN_A_LINE, String.raw`\u0023`);
}
