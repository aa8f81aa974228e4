import type { Ecosystem, PackageCheck } from '../core/ecosystem.js';
import type { Case, Finding, PackageSettings } from '../core/generated/types.js';
import { dependencyVersion, VERSION } from '../core/product.js';
import type { Subject } from '../core/subject.js';

/** By the name of a check: what it finds in the things that it reads besides the subject's bytes. */
export type OutsideFaults = Readonly<Record<string, string[] | undefined>>;

const TIMEOUT_MS = 600_000;

/** The built-in Package cases that have something to look at. */
export async function packageCases(
  ecosystems: readonly Ecosystem[],
  subject: Subject,
  settings: PackageSettings = {},
  outside: OutsideFaults = {},
): Promise<Case[]> {
  const cases: Case[] = [];
  for (const check of ecosystems.flatMap(({ checks }) => checks)) {
    if (!(await (check.applies?.(subject) ?? true))) continue;
    const found = check.readsOutside?.(subject) ? await (await check.load())(subject, settings) : undefined;
    cases.push(caseOf(check, settings, found ? failingNames(found.findings, settings) : outside[check.name]));
  }
  return cases;
}

/** The code and path of each finding that fails a case. Undefined when there is none. */
export function failingNames(
  findings: readonly Finding[],
  { strict }: PackageSettings,
): string[] | undefined {
  const failing = findings.filter(({ severity }) => strict || severity === 'error');
  const names = new Set(failing.map(({ code, path }) => `${code} ${path}`));
  return names.size > 0 ? [...names].sort() : undefined;
}

function caseOf(check: PackageCheck, settings: PackageSettings, outside?: string[]): Case {
  const { name, kind = 'positive', setting, validators = [], untested } = check;
  return {
    id: `package/${name}`,
    layer: 'package',
    kind,
    start: 'unpacked',
    steps: [
      {
        type: 'inspect',
        inspector: name,
        settings: setting ? { [setting]: settings[setting] ?? [] } : {},
        outside,
        validators: {
          proofledger: VERSION,
          ...Object.fromEntries(validators.map((library) => [library, dependencyVersion(library)])),
        },
      },
    ],
    untested: [untested],
    timeout_ms: TIMEOUT_MS,
    strict: settings.strict ?? false,
  };
}
