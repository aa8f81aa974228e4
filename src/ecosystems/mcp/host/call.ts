import type { CallToolResult, Client, Tool } from '@modelcontextprotocol/client';
import type { CallStep, ToolCall } from '../../../core/generated/types.js';
import { type Observation, outputOf } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { diagnose } from './diagnose.js';
import { launchOf, type ServerContext } from './launch.js';
import { type ServerList, serverNamed } from './servers.js';
import { withServer, NO_DEADLINE, toolsOf } from './session.js';
import { finding } from './wording.js';

const EXIT_MS = 1000;

/** Calls one tool on a fresh server. Only a tool's own result sets `isError`: any other failure is a finding. */
export function performCall(
  serverContext: ServerContext,
  serverList: ServerList,
  { call, expect }: CallStep,
): Promise<Observation> {
  const server = serverNamed(serverList, call.server);
  return serverContext.trialFolder.watch(expect, async () => {
    const launch = launchOf(serverContext, server);
    const session = await withServer(serverContext.trialFolder, launch, { exitMs: EXIT_MS }, (client) =>
      callListed(client, call),
    );
    const { stdout, stderr } = session.exited;
    const seen = { stderr, ...(expect.stdout ? { stdout } : {}) };
    const problem = diagnose(session);
    if (problem !== undefined || !('answer' in session.outcome)) return { ...seen, ...problem };

    const { tools, result } = session.outcome.answer;
    if (result !== undefined)
      return { ...seen, isError: result.isError ?? false, response: outputOf(textOf(result)) };
    const names = tools.map(({ name }) => name);
    const facts = { server: server.name, tool: call.tool, listed: listSome(names, 12) || 'none' };
    return { ...seen, findings: [finding('mcp-tool-missing', 'error', facts)] };
  });
}

/** Many servers answer an unknown tool with `isError`, which would let a mistyped negative case pass. */
async function callListed(
  client: Client,
  call: ToolCall,
): Promise<{ tools: Tool[]; result?: CallToolResult }> {
  const tools = await toolsOf(client);
  if (!tools.some(({ name }) => name === call.tool)) return { tools };
  return {
    tools,
    result: await client.callTool({ name: call.tool, arguments: call.arguments ?? {} }, NO_DEADLINE),
  };
}

/** What a model would read: each block on a line of its own. */
function textOf({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0) return structuredContent === undefined ? '' : JSON.stringify(structuredContent);
  const blocks = content.map((block) => {
    if (block.type === 'text') return block.text;
    if (block.type === 'resource_link') return `[resource ${block.uri}]`;
    if (block.type !== 'resource') return `[${block.type} ${block.mimeType}]`;
    return 'text' in block.resource ? block.resource.text : `[resource ${block.resource.uri}]`;
  });
  return blocks.join('\n');
}
