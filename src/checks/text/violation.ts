export interface Violation<Kind extends string = string> {
  kind: Kind;
  message: string;
  /** Counted from 1, where the fault has a place. */
  line?: number;
}

export interface CheckResult<Kind extends string = string> {
  ok: boolean;
  violations: Violation<Kind>[];
}

export function resultOf<Kind extends string>(violations: Violation<Kind>[]): CheckResult<Kind> {
  return { ok: violations.length === 0, violations };
}

/** A mistyped option would check nothing and pass, and JavaScript callers have no compiler to say so. */
export function refuseUnknownOptions(options: object, known: readonly string[]): void {
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`unknown option ${unknown}; the options are ${known.join(', ')}`);
}
