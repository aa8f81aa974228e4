import { Readable } from 'node:stream';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { type CallToolResult, Server } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { explained, ProofError } from '../../core/errors.js';
import { isObject } from '../../core/json.js';
import type { AccessOptions, PlaceOptions } from '../../core/options.js';
import { VERSION } from '../../core/product.js';
import { remembered } from '../../core/remember.js';
import { Journal } from '../acceptance/journal.js';
import { locateGoals } from '../locate.js';
import { type Arguments, checkCall, listTools, type ToolName } from './arguments.js';
import { boundedLines } from './bounded-lines.js';
import { callTool } from './tools.js';

export interface ServerOptions extends PlaceOptions, AccessOptions {
  /** The server was started outside the project, so each call has to say where that is. */
  cwdFromHost?: boolean;
  signal: AbortSignal;
}

/** Codex adds its working folder to each call, for a server that declares this capability. */
const CODEX_STATE = 'codex/sandbox-state-meta';

/** How long calls may go on after stdin has closed, so that requests from a pipe get their answers. */
const GRACE_MS = 5000;

/** Serves until stdin closes or the signal aborts. Either one also ends the commands that are running. */
export function serve(options: ServerOptions): void {
  async function* incoming(): AsyncGenerator<Buffer> {
    yield* boundedLines(process.stdin, (refusal) => void transport.send(refusal));
    // The timer holds nothing open, so a server with no call under way exits at once.
    await setTimeout(GRACE_MS, undefined, { ref: false });
  }
  const close = (): void => void handle.close().finally(() => process.stdin.destroy());
  const transport = new StdioServerTransport(Readable.from(incoming()).on('error', close), process.stdout);
  const handle = serveStdio(() => createServer(options), { transport });
  options.signal.addEventListener('abort', close);
}

function createServer(options: ServerOptions): Server {
  const server = new Server(
    { name: 'proofledger', version: VERSION },
    {
      capabilities: { tools: {}, experimental: { [CODEX_STATE]: {} } },
      instructions:
        `Acceptance criteria for the work in this project. This server signs with the key "${options.as ?? 'default'}". ` +
        'A worker locks criteria, works and validates; a separate agent confirms, through the reviewer server.',
    },
  );
  const journalFor = journals(options);
  server.setRequestHandler('tools/list', () => ({ tools: listTools() }));
  server.setRequestHandler('tools/call', async ({ params: { name, arguments: given = {} } }, { mcpReq }) => {
    try {
      checkCall(name, given);
      const journal = await journalFor(options.cwdFromHost ? hostFolder(mcpReq._meta) : options.cwd);
      return resultOf(await callTool(name, journal, given as Arguments[ToolName], mcpReq.signal));
    } catch (thrown) {
      const { message, code, next } = explained(thrown);
      return { ...resultOf({ error: message, code, hint: next }), isError: true };
    }
  });
  return server;
}

/** The project is found anew for each call, as a command would find it. What was read of its ledger is kept. */
function journals(options: ServerOptions): (cwd?: string) => Promise<Journal> {
  const known = new Map<string, Journal>();
  return async (cwd) => {
    const project = await locateGoals({ ...options, cwd });
    const place = JSON.stringify([project.dir, project.goalsLedger, project.config]);
    return remembered(known, place, () => new Journal(project, options));
  };
}

function hostFolder(meta: Record<string, unknown> | undefined): string {
  const state = meta?.[CODEX_STATE];
  const folder = isObject(state) ? state['sandboxCwd'] : undefined;
  if (typeof folder === 'string') return folder.startsWith('file:') ? fileURLToPath(folder) : folder;
  const next = 'Update the host, or use the settings that `proofledger init --agents` prints.';
  throw new ProofError('project-unknown', 'the host did not say which folder it works in', next);
}

function resultOf(answer: object): CallToolResult {
  const text = JSON.stringify(answer);
  return {
    content: [{ type: 'text', text }],
    structuredContent: JSON.parse(text) as Record<string, unknown>,
  };
}
