// Tells a hook that crashed from one that refused on purpose, or that lacked something in the sandbox.
import { describeExit } from '../../../../checks/exit.js';
import type { Exited } from '../../../../core/observation.js';
import { wantedNetwork } from '../../../../run/workspace/no-network.js';
import { lastLine, saysCodeIsBroken, variablesAskedFor } from '../../../mcp/host/printed.js';

export type HookOutcome =
  | { kind: 'ran' | 'refused' | 'timed-out' }
  | { kind: 'lacks-program'; program: string }
  | { kind: 'lacks'; what: string }
  | { kind: 'crashed' | 'refused-in-vain'; how: string };

/** The exit code by which a hook blocks what the agent is about to do. Shells and Python also use it for errors. */
const REFUSAL = 2;
const PROGRAM_NOT_FOUND =
  /(?:^|: )([\w.+-]+): (?:command )?not found$|env: ['‘]?([\w.+-]+)['’]?: No such file|spawn(?:Sync)? ([\w.+-]+) ENOENT/m;
/** The hook's own code did not load, whatever it was sent. */
const DID_NOT_LOAD =
  /(?:Syntax|Import|ModuleNotFound)Error|can't open file|cannot open .*: No such|^(?:\S*sh|\S+\.sh|.+: (?:line )?\d+): .*(?:[Ss]yntax error|unexpected EOF|Bad substitution|Illegal option)/m;
/** How shells, grep, jq, awk and Python's argparse say that they failed. They all do so with the code of a refusal. */
const TOOL_FAILED =
  /: (?:line )?\d+: (?:cd: |.*(?:parameter not set|invalid option|: not found))|^[\w./-]+: .*No such file or directory|^jq: .*error|: error: (?:the following|unrecognized) arguments/;
const STACK_TRACE = /^ +at .*:\d+:\d+\)?$|^Traceback \(most recent call last\)/m;
const REFUSING_WORDS = /\b(?:block|den[yi]|refus|reject|forbid|not allowed)/i;

/** `isComplete` says whether the hook was sent all that a host would send. */
export function outcomeOf(exited: Exited, isComplete: boolean): HookOutcome {
  const { exit, timedOut, stdout, stderr } = exited;
  if (timedOut) return { kind: 'timed-out' };
  if (exit === 0) return { kind: 'ran' };
  const said = stderr.text.trim() || stdout.text;
  const how = [`exit ${describeExit(exited)}`, lastLine(said) ?? []].flat().join(': ');

  const program = PROGRAM_NOT_FOUND.exec(stderr.text)?.slice(1).find(Boolean);
  if (program !== undefined && !/\.(?:sh|py|[cm]?js)$/.test(program))
    return { kind: 'lacks-program', program };
  if (saysCodeIsBroken(stderr.text) || DID_NOT_LOAD.test(stderr.text) || exit === 126 || exit === 127)
    return { kind: 'crashed', how };
  if (wantedNetwork(said) || /ECONNREFUSED|Connection refused|Failed to connect/.test(said))
    return { kind: 'lacks', what: 'the network' };
  const hasThrown = STACK_TRACE.test(stderr.text);
  const cause = lastLine(said) ?? '';
  const hasFailed = (hasThrown || TOOL_FAILED.test(cause)) && !REFUSING_WORDS.test(cause);
  if (exit === REFUSAL && !hasFailed) return { kind: 'refused' };
  const [variable] = variablesAskedFor(said, new Set());
  if (variable && !/PLUGIN_ROOT/.test(variable)) return { kind: 'lacks', what: `a value for ${variable}` };
  if (!isComplete) return { kind: 'lacks', what: 'a real event, of which there is no full sample' };
  return { kind: !hasThrown && REFUSING_WORDS.test(said) ? 'refused-in-vain' : 'crashed', how };
}
