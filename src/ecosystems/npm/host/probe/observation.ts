import type { Observation } from '../../../../core/observation.js';
import { listSome } from '../../../../core/text.js';
import { onePer } from '../../../../core/wording.js';
import { namesInEngines } from '../../read/runtimes.js';
import { finding } from '../wording.js';
import { wrongNode } from './engines.js';
import type { Installed } from './inside.js';
import type { Assessment } from './load-finding.js';

export interface Attempt extends Assessment {
  /** The specifier or the command. */
  name: string;
  /** Its line in the evidence. */
  label: string;
  /** Whether the release has a file or a command just for the runtime that tried it. */
  isForRuntime?: boolean;
}

interface Probed {
  command: string;
  attempts: readonly Attempt[];
  untested?: readonly string[];
}

const MOST_SKIP_REASONS = 8;
/** Findings that a Node outside `engines` could cause. A missing or misnamed file fails on every Node. */
const MAY_BE_NODE =
  /^(load-(missing-export|module-format|syntax|throws|other-runtime|never-returns)|bin-silent)$/;

/** Gathers a probe's attempts: each fault once, each reason to skip once, and every attempt as evidence. */
export function observationOf(
  installed: Installed,
  { command, attempts: tried, untested = [] }: Probed,
): Observation {
  const attempts = tried.map((attempt) => asLimitOfRuntime(installed, attempt));
  const all = attempts.flatMap((attempt) => attempt.finding ?? []);
  const findings = onePer(all, ({ code, message }) =>
    /^(load-|runtime-limit)/.test(code)
      ? message.replaceAll(/^.*? fails| from \S+(?= not supported)/g, '')
      : message,
  );
  const doubtful = findings.filter(({ code, severity }) => severity === 'error' && MAY_BE_NODE.test(code));
  const partialReason = doubtful.length > 0 ? wrongNode(installed) : undefined;
  const lines = attempts.map(
    ({ label, finding: found, skipReason }) => `${label}: ${found?.code ?? skipReason ?? 'ok'}\n`,
  );
  return {
    command,
    findings: findings.map((each) =>
      partialReason && doubtful.includes(each) ? { ...each, severity: 'warning' } : each,
    ),
    untested: [...describeSkipped(attempts), ...untested],
    partialReason,
    ...(lines.length > 0 && { attachments: { attempts: lines.join('') } }),
  };
}

/** A release answers for how it fares on Bun or Deno only as far as it promises them. */
function asLimitOfRuntime({ subject, runtime }: Installed, attempt: Attempt): Attempt {
  const { finding: failed, isForRuntime } = attempt;
  if (runtime.name === 'node' || failed?.severity !== 'error') return attempt;
  if (isForRuntime || namesInEngines(subject, runtime.name)) {
    return { ...attempt, finding: { ...failed, message: `On ${runtime.name}: ${failed.message}` } };
  }
  const facts = { runtime: runtime.name, error: failed.message };
  return { ...attempt, finding: finding('runtime-limit', 'warning', facts, failed) };
}

function describeSkipped(attempts: readonly Attempt[]): string[] {
  const names = new Map<string, Set<string>>();
  for (const { name, skipReason } of attempts) {
    if (skipReason !== undefined)
      names.set(skipReason, (names.get(skipReason) ?? new Set<string>()).add(name));
  }
  const lines = [...names].map(([skipReason, skipped]) => `${listSome([...skipped])}: ${skipReason}.`);
  const rest = [...names.values()].slice(MOST_SKIP_REASONS).flatMap((skipped) => [...skipped]);
  return rest.length === 0
    ? lines
    : [...lines.slice(0, MOST_SKIP_REASONS), `${listSome(rest)}: see the evidence.`];
}
