import type { Observation } from '../../../../core/observation.js';
import { listSome } from '../../../../core/text.js';
import { onePer } from '../../../../core/wording.js';
import { wrongNode } from './engines.js';
import type { Installed } from './inside.js';
import type { Verdict } from './load-finding.js';

export interface Attempt extends Verdict {
  /** The specifier or the command. */
  name: string;
  /** Its line in the evidence. */
  label: string;
}

interface Probed {
  command: string;
  attempts: readonly Attempt[];
  untested?: readonly string[];
}

const MOST_EXCUSES = 8;
/** What an older Node than the package asks for can cause. What is absent or misnamed is so on any. */
const MAY_BE_NODE = /^(load-(missing-export|syntax|throws|other-runtime|never-returns)|bin-silent)$/;

/** Gathers a probe's attempts: each fault once, each excuse once, and every attempt as evidence. */
export function observationOf(
  { manifest }: Installed,
  { command, attempts, untested = [] }: Probed,
): Observation {
  const all = attempts.flatMap(({ finding }) => finding ?? []);
  const findings = onePer(all, ({ code, message }) =>
    code.startsWith('load-') ? message.replaceAll(/^.*? fails| from \S+(?= not supported)/g, '') : message,
  );
  const doubtful = findings.filter(({ code, severity }) => severity === 'error' && MAY_BE_NODE.test(code));
  const partialReason = doubtful.length > 0 ? wrongNode(manifest) : undefined;
  const lines = attempts.map(
    ({ label, finding, excuse }) => `${label}: ${finding?.code ?? excuse ?? 'ok'}\n`,
  );
  return {
    command,
    findings: findings.map((each) =>
      partialReason && doubtful.includes(each) ? { ...each, severity: 'warning' } : each,
    ),
    untested: [...excusesOf(attempts), ...untested],
    partialReason,
    ...(lines.length > 0 && { attachments: { attempts: lines.join('') } }),
  };
}

function excusesOf(attempts: readonly Attempt[]): string[] {
  const names = new Map<string, Set<string>>();
  for (const { name, excuse } of attempts) {
    if (excuse !== undefined) names.set(excuse, (names.get(excuse) ?? new Set<string>()).add(name));
  }
  const lines = [...names].map(([excuse, excused]) => `${listSome([...excused])}: ${excuse}.`);
  const rest = [...names.values()].slice(MOST_EXCUSES).flatMap((excused) => [...excused]);
  return rest.length === 0
    ? lines
    : [...lines.slice(0, MOST_EXCUSES), `${listSome(rest)}: see the evidence.`];
}
