import { findingMaker, type Wording } from '../../../core/wording.js';
import { quote } from './printed.js';

interface Server {
  server: string;
}

interface Tool extends Server {
  tool: string;
}

interface Request extends Server {
  request?: string;
}

/** docs/findings/mcp.md has an entry for each. */
export const MCP_WORDING = {
  'mcp-stdout-noise': ({ server, line }: Server & { line: string }) => ({
    message: `The server "${server}" printed ${JSON.stringify(line)} on stdout, where a client reads only JSON-RPC.`,
    fix: 'Log to stderr, as console.error does. If the line is not yours, silence the dependency that prints it.',
  }),
  'mcp-command-missing': ({ server, command }: Server & { command: string }) => ({
    message: `The server "${server}" cannot start: ${command} is not there, or cannot be run.`,
    fix: 'Check the command against `bin` in package.json, and that its file ships with a #! line.',
  }),
  'mcp-never-served': ({ server }: Server) => ({
    message: `The server "${server}" exited with 0 and answered nothing.`,
    fix: 'Check its arguments. If it starts only as the main module, compare real paths: npm runs it through a link.',
  }),
  'mcp-server-died': ({ server, request, how, said }: Request & { how: string; said?: string }) => ({
    message: `The server "${server}" ended (${how}) ${request ? `on ${request}` : 'while the client was connected'}${said ? `: ${said}` : '.'}`,
    fix: 'Read its stderr. It has only the released files and their declared dependencies, and no network. Give any arguments that it needs in `mcp_servers`.',
  }),
  'mcp-server-silent': ({ server, request, url, waited }: Request & { url?: string; waited: string }) => ({
    message: `The server "${server}" did not answer ${request ?? 'a request'} within ${waited}.`,
    fix: url
      ? `Check that it listens at ${url}.`
      : 'Answer every request, and end each message with a newline. For a server over HTTP, give its `url` in `mcp_servers`.',
  }),
  'mcp-protocol-error': ({ server, request, reason }: Request & { reason: string }) => ({
    message: `The client got no valid result from the server "${server}"${request ? ` for ${request}` : ''}: ${reason}`,
    fix: /^(?:tools\/call|resources\/read|prompts\/get)/.test(request ?? '')
      ? "Answer as the protocol and the tool's `outputSchema` say. If the case should get a JSON-RPC error, give it `expect.error`."
      : 'Answer as the protocol says, and advertise only the capabilities that the server has.',
  }),
  'mcp-tool-missing': ({ server, tool, listed }: Tool & { listed: string }) => ({
    message: `The server "${server}" lists no tool "${tool}". It has ${listed}.`,
    fix: 'Correct `call.tool`, or register the tool.',
  }),
  'mcp-tool-duplicate': ({ server, tool }: Tool) => ({
    message: `The server "${server}" lists the tool "${tool}" more than once, so a client can call only one of them.`,
    fix: 'Give each tool a name of its own.',
  }),
  'mcp-tool-name-invalid': ({ server, tool }: Tool) => ({
    message: `The server "${server}" lists the tool ${JSON.stringify(tool)}, whose name the protocol does not allow.`,
    fix: 'Use 1 to 128 ASCII letters, digits, underscores, hyphens and dots.',
  }),
  'mcp-schema-invalid': ({ server, tool, field, reason }: Tool & { field: string; reason: string }) => ({
    message: `In the server "${server}", the ${field} of the tool "${tool}" does not compile: ${quote(reason)}.`,
    fix: "Make it valid JSON Schema. A model's API may refuse the whole request over one such tool.",
  }),
  'mcp-ping-unanswered': ({ server, reason }: Server & { reason: string }) => ({
    message: `The server "${server}" answered ping with ${reason}, so a client may take it for dead.`,
    fix: 'Answer `ping` with an empty result.',
  }),
  'mcp-server-untested': ({ detail, next }: { detail: string; next: string }) => ({
    message: `The package says that it is an MCP server, and was not proved as one: ${detail}.`,
    fix: next,
  }),
} satisfies Wording;

export const finding = findingMaker(MCP_WORDING);
