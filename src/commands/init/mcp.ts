import type { CallRequest, CaseSource } from '../../core/generated/types.js';
import { isObject } from '../../core/json.js';
import { type Attempt, familyName, looking, nodeScript, type Starter, steadyPhrase } from './starter.js';

/** A tool as `tools/list` gives it. */
export interface Tool {
  name: string;
  inputSchema?: unknown;
  annotations?: { readOnlyHint?: boolean };
}

const READING_NAME = /^(get|list|read|search|find|show|describe|count|echo|ping|greet|hello|sum)(?![a-z])/;
const MOST_TOOLS = 6;

const ADVICE = [
  'These hold the server to what it answered when they were written. Only tools that read were given arguments.',
  'Next, add a pair for each tool that matters: a typical `call` with its result, and one that it must refuse.',
];

/** `argv` is given where a case can start the server by itself. */
export function serverStarter(server: string, tools: readonly Tool[], argv?: readonly string[]): Starter {
  const callOf = ({ name, inputSchema }: Tool): CallRequest => ({
    server,
    tool: name,
    arguments: sampleOf(inputSchema),
  });
  const reads = tools
    .filter(onlyReads)
    .map(callOf)
    .sort((one, other) => arity(one) - arity(other))
    .slice(0, MOST_TOOLS);
  const demanding = [...reads, ...tools.map(callOf)].find((call) => arity(call) > 0);
  return {
    name: familyName('mcp', server),
    about: `the MCP server ${server}`,
    advice: ADVICE,
    otherwise: 'No tool that only reads answered a sample call, so write a `call` case of your own.',
    looks: reads.map((call) => looking({ call })),
    propose: (seen) => [
      ...reads.flatMap((call, index) => answers(call, seen[index])),
      ...(demanding ? [refusesMissingArguments(demanding)] : []),
      ...reads.filter((_, index) => seen[index]?.holds).map(writesNothing),
      ...(argv && tools.length > 0 ? listingCases(argv, tools) : []),
    ],
  };
}

/** A starter case may later run with no sandbox, so it calls only tools that change nothing. */
function onlyReads({ name, annotations }: Tool): boolean {
  return annotations?.readOnlyHint ?? READING_NAME.test(name);
}

function arity(call: CallRequest): number {
  return Object.keys(call.arguments ?? {}).length;
}

function answers(call: CallRequest, attempt: Attempt | undefined): CaseSource[] {
  const contains = attempt?.holds ? steadyPhrase(attempt.output['response'] ?? '') : undefined;
  if (contains === undefined || /\b(error|failed)\b/i.test(contains)) return [];
  const untested = 'Other arguments, and the other tools.';
  return [{ id: 'answers-a-call', kind: 'positive', call, expect: { response: { contains } }, untested }];
}

function refusesMissingArguments({ server, tool }: CallRequest): CaseSource {
  return {
    id: 'refuses-missing-arguments',
    kind: 'negative',
    call: { server, tool },
    expect: { is_error: true, workspace: 'unchanged' },
    untested: 'Other bad calls.',
  };
}

function writesNothing(call: CallRequest): CaseSource {
  return {
    id: 'writes-nothing-when-it-reads',
    kind: 'negative',
    call,
    expect: { workspace: 'unchanged' },
    untested: 'Bad calls, and effects outside the workspace.',
  };
}

/** For a server whose every tool writes, or needs a network or an account. */
function listingCases([command, ...args]: readonly string[], tools: readonly Tool[]): CaseSource[] {
  const listing = nodeScript(
    "import { spawn } from 'node:child_process';",
    "import { createInterface } from 'node:readline';",
    `const server = spawn(${JSON.stringify(command)}, ${JSON.stringify(args)}, { stdio: ['pipe', 'pipe', 'inherit'] });`,
    "const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\\n`);",
    "const clientInfo = { name: 'check', version: '1' };",
    "send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });",
    'for await (const line of createInterface({ input: server.stdout })) {',
    '  const { id, result } = JSON.parse(line);',
    '  if (result && id === 1) {',
    "    send({ method: 'notifications/initialized' });",
    "    send({ id: 2, method: 'tools/list' });",
    '  } else if (result && id === 2) {',
    '    console.log(JSON.stringify(Object.fromEntries(result.tools.map(({ name }) => [name, true]))));',
    '    process.exit();',
    '  }',
    '}',
    'process.exit(1);',
  );
  const json = Object.fromEntries(tools.slice(0, 2 * MOST_TOOLS).map(({ name }) => [name, true]));
  return [
    {
      id: 'offers-its-tools',
      kind: 'positive',
      ...listing,
      expect: { stdout: { json } },
      untested: 'What the tools do when they are called.',
    },
    {
      id: 'writes-nothing-on-start',
      kind: 'negative',
      ...listing,
      expect: { workspace: 'unchanged' },
      untested: 'Bad calls, and effects outside the workspace.',
    },
  ];
}

const SAMPLES = new Map<unknown, unknown>([
  ['string', 'example'],
  ['number', 1],
  ['integer', 1],
  ['boolean', false],
  ['array', []],
]);

/** A plausible value for each property that a JSON Schema requires. */
function sampleOf(schema: unknown): Record<string, unknown> {
  if (!isObject(schema) || !Array.isArray(schema['required'])) return {};
  const properties = isObject(schema['properties']) ? schema['properties'] : {};
  return Object.fromEntries(schema['required'].map(String).map((name) => [name, valueFor(properties[name])]));
}

function valueFor(schema: unknown): unknown {
  if (!isObject(schema)) return SAMPLES.get('string');
  const firstOf = (key: string): unknown => [schema[key]].flat()[0];
  const offered =
    schema['const'] ?? schema['default'] ?? firstOf('examples') ?? firstOf('enum') ?? schema['minimum'];
  const type = firstOf('type');
  if (type === undefined) return offered ?? valueFor(firstOf('anyOf') ?? firstOf('oneOf'));
  return offered ?? SAMPLES.get(type) ?? sampleOf(schema);
}
