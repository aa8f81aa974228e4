import type { Finding } from '../core/generated/types.js';

export type Place = Pick<Finding, 'path' | 'line'>;
type Wording = Pick<Finding, 'severity' | 'message' | 'fix'>;
type WordingTable = Record<string, (...facts: never[]) => Wording>;
type Found<Table extends WordingTable> = <Code extends keyof Table & string>(
  code: Code,
  place: Place,
  ...facts: Parameters<Table[Code]>
) => Finding;

/** Turns a table of codes into the function by which a check states its facts and leaves the words to the table. */
export function findingsFrom<Table extends WordingTable>(table: Table): Found<Table> {
  return (code, { path, line }, ...facts) => ({
    code,
    ...(table[code] as Table[string])(...facts),
    ...(path === undefined ? {} : { path }),
    ...(line === undefined ? {} : { line }),
  });
}

export function error(message: string, fix: string): Wording {
  return { severity: 'error', message, fix };
}

export function warning(message: string, fix: string): Wording {
  return { severity: 'warning', message, fix };
}

/** For a fault in a place where no user of the release would meet it. */
export function asWarning(finding: Finding): Finding {
  return { ...finding, severity: 'warning' };
}

/** The same fault can be reached in two ways, such as through two hosts or two detectors. */
export function withoutRepeats(findings: readonly Finding[]): Finding[] {
  const keyed = findings.map((finding) => [JSON.stringify(finding), finding] as const);
  return [...new Map(keyed).values()];
}
