import type { Finding } from './generated/types.js';

export type Words = Pick<Finding, 'message' | 'fix'>;
/** The words for each finding code, kept apart from the checks that decide when it applies. */
export type Wording = Record<string, (facts: never) => Words>;
export type Severity = Finding['severity'];
export type Place = Pick<Finding, 'path' | 'line'>;

export type FindingMaker<Table extends Wording> = <Code extends keyof Table & string>(
  code: Code,
  severity: Severity,
  facts: Parameters<Table[Code]> extends [infer Facts] ? Facts : Record<string, never>,
  place?: Place,
) => Finding;

export function findingMaker<Table extends Wording>(table: Table): FindingMaker<Table> {
  return (code, severity, facts, { path, line } = {}) => ({
    code,
    severity,
    ...(table[code] as Table[typeof code])(facts as never),
    ...(path === undefined ? {} : { path }),
    ...(line === undefined ? {} : { line }),
  });
}

/** An error is something that a user of the release would meet. */
export function errorIf(met: boolean): Severity {
  return met ? 'error' : 'warning';
}

export function hasErrors(findings: readonly Finding[] = []): boolean {
  return findings.some(({ severity }) => severity === 'error');
}

/** Keeps one finding for each key: the first error, or else the first warning. */
export function onePer(findings: readonly Finding[], keyOf: (finding: Finding) => string): Finding[] {
  const kept = new Map<string, Finding>();
  for (const finding of findings) {
    const earlier = kept.get(keyOf(finding));
    if (earlier === undefined || (earlier.severity === 'warning' && finding.severity === 'error')) {
      kept.set(keyOf(finding), finding);
    }
  }
  return [...kept.values()];
}
