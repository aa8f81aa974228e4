import { findingMaker, type Wording } from '../../../core/wording.js';

interface Server {
  server: string;
}

/** docs/findings/skills.md has an entry for each. */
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
  'mcp-server-died': ({ server, how, said }: Server & { how: string; said?: string }) => ({
    message: `The server "${server}" ended (${how}) while the client was connected${said ? `: ${said}` : '.'}`,
    fix: 'Read its stderr. It has only the released files and their declared dependencies, and no network. Give any arguments that it needs in `mcp_servers`.',
  }),
  'mcp-server-silent': ({ server, waited }: Server & { waited: string }) => ({
    message: `The server "${server}" did not answer within ${waited}.`,
    fix: 'Serve over stdio, and end each message with a newline.',
  }),
  'mcp-protocol-error': ({ server, reason }: Server & { reason: string }) => ({
    message: `The client got no valid result from the server "${server}": ${reason}`,
    fix: 'Answer as the protocol says. A tool reports its own failure in a result with `isError: true`.',
  }),
  'mcp-tool-missing': ({ server, tool, listed }: Server & { tool: string; listed: string }) => ({
    message: `The server "${server}" lists no tool "${tool}". It has ${listed}.`,
    fix: 'Correct `call.tool`, or register the tool.',
  }),
} satisfies Wording;

export const finding = findingMaker(MCP_WORDING);
