import type { LoadedCase } from './config/cases.js';
import { commandsOf, withAlways } from './always.js';
import { fixtureDigest } from './config/fixture.js';
import { parseDuration } from '../core/duration.js';
import type { Case, CaseSource, Step } from '../core/generated/types.js';

const DEFAULT_TIMEOUT = '60s';
const SUITE_TIMEOUT = '10m';
const PROMPT_OF_A_SCRIPT = 'Go ahead.';

/** No model chose a script's turns, so they show what the host does and no more. */
export function layerOf({ script, layer = 'behavior' }: CaseSource): Case['layer'] {
  return script ? 'host' : layer;
}

export function needsModel({ steps }: Case): boolean {
  return steps.some((step) => step.type === 'prompt' && step.script === undefined);
}

/** A case as its author wrote it, in the form that the runner takes. Defaults are filled in, so spelling one out changes nothing. */
export function userCase(
  { id, source: written, fixture, suite, always: shared, snapshots }: LoadedCase,
  family: string,
): Case {
  const { source, always } = withAlways(written, shared);
  const { kind, files, env, pass_env, tools, hosts, os, dimension } = source;
  const layer = layerOf(source);
  const isInstalled = layer !== 'package';
  return {
    id,
    layer,
    kind,
    start: isInstalled ? 'installed' : 'unpacked',
    steps: stepsOf(source),
    untested: [source.untested].flat(),
    timeout_ms: parseDuration(source.timeout ?? (suite ? SUITE_TIMEOUT : DEFAULT_TIMEOUT)),
    network: source.network ?? false,
    control: isInstalled ? (source.control ?? true) : undefined,
    trials: source.trials ?? 1,
    min_pass: source.min_pass ?? 1,
    fixture: fixture && fixtureDigest(fixture),
    suite: suite && { dependencies: suite.dependencies },
    family: layer === 'behavior' ? family : undefined,
    setup: source.setup?.length ? commandsOf(source.setup) : undefined,
    services: Object.keys(source.services ?? {}).length > 0 ? source.services : undefined,
    always,
    snapshots,
    files,
    env,
    pass_env,
    tools,
    hosts,
    os,
    dimension,
  };
}

function stepsOf(source: CaseSource): Step[] {
  return [
    mainStep(source),
    ...commandsOf(source.expect?.then).map((command): Step => ({ type: 'exec', command, expect: {} })),
    ...(source.manual ? [{ type: 'ask' as const, questions: [source.manual].flat() }] : []),
  ];
}

function mainStep(source: CaseSource): Step {
  const { run = '', script, baseline_prompt, call, stdin, permissions, expect: written = {} } = source;
  const { prompt = script && PROMPT_OF_A_SCRIPT } = source;
  const { then: _then, ...expect } = written;
  if (call) {
    const getsResult = !Array.isArray(call) && call.tool !== undefined && expect.error === undefined;
    return { type: 'call', call, expect: getsResult ? { is_error: false, ...expect } : expect };
  }
  if (prompt)
    return {
      type: 'prompt',
      prompt,
      baseline_prompt,
      script,
      permissions: permissions ?? ['read', 'write', 'exec'],
      expect,
    };
  return { type: 'exec', command: run, stdin, expect: { exit: 0, ...expect } };
}
