import { matcherFault, structuredMatcher } from '../../checks/matcher.js';
import { parseDuration } from '../../core/duration.js';
import type { CaseSource, Expect, Matcher } from '../../core/generated/types.js';
import { nearestName } from '../../core/nearest.js';
import { callFaults } from './call-faults.js';
import { pathFaults } from './path-faults.js';
import { promptFaults, toolMatchers } from './prompt-faults.js';

export interface CaseFault {
  /** From the case to the key at fault. */
  path: string[];
  message: string;
  next: string;
}

const TYPES = ['run', 'prompt', 'call'] as const;
type CaseType = (typeof TYPES)[number];

/** Timers overflow at 24 days, and then fire at once. */
const LONGEST_TIMEOUT = '168h';

/** What each type of case can observe. Any other key would be a check that cannot fail. */
const EXPECTATIONS: Readonly<Record<CaseType, readonly (keyof Expect)[]>> = {
  run: ['exit', 'stdout', 'stderr', 'files', 'workspace', 'then'],
  prompt: [
    'response',
    'skill',
    'tools',
    'transcript',
    'max_tool_calls',
    'exit',
    'files',
    'workspace',
    'then',
  ],
  call: ['response', 'is_error', 'structured', 'error', 'files', 'workspace', 'then'],
};

/** What is wrong with a case that meets its schema. */
export function caseFaults(source: CaseSource, knownHosts: readonly string[]): CaseFault[] {
  const given = typesOf(source);
  const [type] = given;
  if (type === undefined || given.length > 1) {
    const keys = given.map((each) => (each in source ? each : 'script'));
    const message = `the case "${source.id}" needs exactly one of run, prompt and call, and has ${keys.join(' and ') || 'none'}`;
    return [{ path: keys.slice(1), message, next: 'Give it one command, one prompt or one tool call.' }];
  }
  return [
    ...misplacedKeys(source, type),
    ...unknownHosts(source, knownHosts),
    ...timeoutFaults(source),
    ...portFaults(source),
    ...suiteFaults(source),
    ...promptFaults(source),
    ...callFaults(source, (expect) => [...pathFaults({ expect }), ...matcherFaults(expect)]),
    ...pathFaults(source),
    ...matcherFaults(source.expect ?? {}),
  ];
}

/** What is wrong with a file's `always`, as it applies to one of its cases. Each path starts with `expect`. */
export function alwaysFaults(always: Expect, source: CaseSource): CaseFault[] {
  const [type = 'run'] = typesOf(source);
  const allowed: readonly string[] = EXPECTATIONS[type];
  const misplaced = Object.keys(always)
    .filter((key) => !allowed.includes(key))
    .map((key) => ({
      path: ['expect', key],
      message: `always.${key} does not apply to the ${type} case "${source.id}"`,
      next: 'Move that case to another file, or the expectation into the cases that it is for.',
    }));
  return [...misplaced, ...pathFaults({ expect: always }), ...matcherFaults(always)];
}

/** A script makes a prompt case, with or without a prompt. */
function typesOf(source: CaseSource): CaseType[] {
  return TYPES.filter((type) => source[type] !== undefined || (type === 'prompt' && source.script));
}

function portFaults({ services = {} }: CaseSource): CaseFault[] {
  const all = Object.entries(services);
  return all.flatMap(([name, { port }]) => {
    const [first] = all.find(([, other]) => other.port === port) ?? [];
    if (first === name) return [];
    const message = `the services ${first} and ${name} have the same port`;
    return { path: ['services', name, 'port'], message, next: 'Give each its own.' };
  });
}

function suiteFaults({ suite, run, layer }: CaseSource): CaseFault[] {
  if (suite === undefined) return [];
  const fault = (message: string, next: string): CaseFault[] => [{ path: ['suite'], message, next }];
  if (run === undefined) return fault('a suite needs `run`', 'Give it the command that runs the tests.');
  if (layer === 'package')
    return fault(
      'a suite needs the installed release',
      'Remove `layer`: nothing is installed in that layer.',
    );
  const unfit = [suite]
    .flat()
    .find((glob) => /^!?(?:[/~]|[A-Za-z]:)|(?:^|[!/{,])\.\.(?:[/},]|$)|\\[\w*]/.test(glob));
  if (unfit === undefined) return [];
  return fault(
    `the glob "${unfit}" does not name files of the project`,
    'Write it from the project\'s root, with / between folders and no "..", as in test/**.',
  );
}

function misplacedKeys(source: CaseSource, type: CaseType): CaseFault[] {
  const allowed: readonly string[] = EXPECTATIONS[type];
  const misplaced = (path: string[], what: string, next: string): CaseFault => ({
    path,
    message: `${what} does not apply to a ${type} case`,
    next,
  });
  const faults = Object.keys(source.expect ?? {})
    .filter((key) => !allowed.includes(key))
    .map((key) =>
      misplaced(['expect', key], `expect.${key}`, `A ${type} case can expect ${allowed.join(', ')}.`),
    );
  if (source.stdin !== undefined && type !== 'run') faults.push(misplaced(['stdin'], 'stdin', 'Remove it.'));
  if (source.layer === 'package' && type !== 'run') {
    faults.push(misplaced(['layer'], 'layer: package', 'Remove it: nothing is installed in that layer.'));
  }
  if (source.layer === 'package' && source.hosts?.some((host) => host !== 'tree')) {
    const message = 'a case with layer: package runs once, in the unpacked tree, and on no host';
    faults.push({
      path: ['hosts'],
      message,
      next: 'Remove `hosts`, or remove `layer` to run it on those hosts.',
    });
  }
  if (source.permissions !== undefined && type !== 'prompt') {
    faults.push(misplaced(['permissions'], 'permissions', 'Remove it: it only limits an agent.'));
  }
  if (source.baseline_prompt !== undefined && type !== 'prompt')
    faults.push(misplaced(['baseline_prompt'], 'baseline_prompt', 'Remove it.'));
  return faults;
}

/** A mistyped host would make the case run nowhere. */
function unknownHosts({ hosts = [] }: CaseSource, known: readonly string[]): CaseFault[] {
  return hosts.flatMap((host, index) => {
    if (known.includes(host.replace(/@.+/, ''))) return [];
    const message = `unknown host "${host}"; did you mean "${nearestName(host, known)}"?`;
    return [{ path: ['hosts', String(index)], message, next: `The hosts are ${known.join(', ')}.` }];
  });
}

function timeoutFaults({ timeout }: CaseSource): CaseFault[] {
  if (timeout === undefined) return [];
  const ms = parseDuration(timeout);
  if (ms > 0 && ms <= parseDuration(LONGEST_TIMEOUT)) return [];
  const message = `the timeout must be above zero and at most ${LONGEST_TIMEOUT}`;
  return [{ path: ['timeout'], message, next: 'Write it as 500ms, 30s or 2m. A bare number is seconds.' }];
}

function matcherFaults(expect: Expect): CaseFault[] {
  const { stdout, stderr, response, transcript, structured, error, files = {} } = expect;
  const matchers: [string[], Matcher | string | undefined][] = [
    [['stdout'], stdout],
    [['stderr'], stderr],
    [['response'], response],
    [['transcript'], transcript],
    ...toolMatchers(expect),
    [['structured'], structured && structuredMatcher(structured)],
    [['error', 'message'], error?.message],
    ...Object.entries(files).map(([name, wanted]): [string[], Matcher | string] => [['files', name], wanted]),
  ];
  return matchers.flatMap(([path, matcher]) => {
    if (typeof matcher !== 'object') return [];
    const message = matcherFault(matcher);
    if (message === undefined) return [];
    const { matches, schema } = matcher;
    const key = matches && matcherFault({ matches }) ? ['matches'] : schema ? ['schema'] : [];
    return [
      {
        path: ['expect', ...path, ...key],
        message,
        next: 'Correct it, or match plain text with "contains".',
      },
    ];
  });
}
