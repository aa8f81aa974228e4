import type { CallRequest, CaseSource, Expect } from '../../core/generated/types.js';
import type { CaseFault } from './case-faults.js';

const TARGETS = ['tool', 'resource', 'prompt'] as const;
/** What can be expected of the answer to one request. */
const OF_A_REPLY = ['response', 'is_error', 'structured', 'error'] as const;
const OF_A_STEP: readonly string[] = [...OF_A_REPLY, 'files', 'workspace'];

/** What is wrong with a `call` that meets its schema. `checkExpect` finds the faults that any `expect` can have. */
export function callFaults(
  { call, expect = {} }: CaseSource,
  checkExpect: (expect: Expect) => CaseFault[],
): CaseFault[] {
  if (call === undefined) return [];
  if (!Array.isArray(call)) {
    return [
      ...(call.expect
        ? [fault(['call', 'expect'], 'a single call has no `expect` inside it', 'Move it up, beside `call`.')]
        : []),
      ...within(['call'], targetFaults(call)),
      ...replyFaults(call, expect),
    ];
  }
  const servers = new Set(call.flatMap(({ server }) => server ?? []));
  return [
    ...(servers.size > 1
      ? [fault(['call'], 'the steps name different servers', 'Write one case for each server.')]
      : []),
    ...OF_A_REPLY.filter((key) => key in expect).map((key) =>
      fault(
        ['expect', key],
        `expect.${key} does not say which step it is for`,
        "Move it into that step's `expect`.",
      ),
    ),
    ...call.flatMap((request, index) => {
      const own = request.expect ?? {};
      const misplaced = Object.keys(own)
        .filter((key) => !OF_A_STEP.includes(key))
        .map((key) =>
          fault(
            ['expect', key],
            `expect.${key} does not apply to a step`,
            `A step can expect ${OF_A_STEP.join(', ')}.`,
          ),
        );
      return within(
        ['call', String(index)],
        [...targetFaults(request), ...misplaced, ...replyFaults(request, own), ...checkExpect(own)],
      );
    }),
  ];
}

function targetFaults(request: CallRequest): CaseFault[] {
  const given = TARGETS.filter((key) => request[key] !== undefined);
  if (given.length !== 1) {
    const message = `a call needs exactly one of tool, resource and prompt, and has ${given.join(' and ') || 'none'}`;
    return [fault(given.slice(1), message, 'For several requests, write `call` as a list.')];
  }
  const isMisplaced = request.resource !== undefined && request.arguments !== undefined;
  return isMisplaced
    ? [fault(['arguments'], 'a resource takes no arguments', 'Put the values into its URI.')]
    : [];
}

/** Expectations that no answer to this request could meet. */
function replyFaults({ tool }: CallRequest, expect: Expect): CaseFault[] {
  return (['response', 'is_error', 'structured'] as const).flatMap((key) => {
    if (!(key in expect)) return [];
    if (expect.error) {
      const message = `expect.${key} cannot hold together with expect.error, since an error has no result`;
      return fault(['expect', key], message, "Keep one. The error's text is matched by `error.message`.");
    }
    if (tool !== undefined || key === 'response') return [];
    return fault(['expect', key], `expect.${key} applies only to a tool`, 'Use `response`, or `error`.');
  });
}

function fault(path: string[], message: string, next: string): CaseFault {
  return { path, message, next };
}

function within(parent: readonly string[], faults: readonly CaseFault[]): CaseFault[] {
  return faults.map((one) => ({ ...one, path: [...parent, ...one.path] }));
}
