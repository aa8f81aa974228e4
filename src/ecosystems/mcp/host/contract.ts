// What a client must be able to rely on in a server's list of tools.
import type { Tool } from '@modelcontextprotocol/client';
import { foreignSchemaFault } from '../../../checks/json-schema.js';
import type { Finding } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import type { Server } from './servers.js';
import { finding } from './wording.js';

/** The protocol's rule for a tool's name. */
const TOOL_NAME = /^[\w.-]{1,128}$/;

export function checkContract({ name: server, path }: Server, tools: readonly Tool[]): Finding[] {
  return [...groupBy(tools, ({ name }) => name)].flatMap(([tool, namesakes]) => [
    ...(namesakes.length > 1 ? [finding('mcp-tool-duplicate', 'error', { server, tool }, { path })] : []),
    ...(TOOL_NAME.test(tool) ? [] : [finding('mcp-tool-name-invalid', 'error', { server, tool }, { path })]),
    ...namesakes.flatMap((declared) =>
      (['inputSchema', 'outputSchema'] as const).flatMap((field) => {
        const schema = declared[field];
        const reason = schema && foreignSchemaFault(schema);
        return reason
          ? finding('mcp-schema-invalid', 'error', { server, tool, field, reason }, { path })
          : [];
      }),
    ),
  ]);
}
