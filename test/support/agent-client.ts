import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { CLI } from './world.js';

/**
 * An agent on a server of its own, through the official client. `call` resolves to the structured
 * answer, with `isError` added to a refusal.
 */
export async function connectAgent(
  t,
  user,
  name,
  { args = [], cwd = user.dir, env = {}, program = CLI } = {},
) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [program, 'mcp', '--as', name, ...args],
    cwd,
    env: { ...user.env, ...env },
  });
  const client = new Client({ name: 'test', version: '1.0.0' });
  await client.connect(transport);
  t.teardown(() => client.close());
  return {
    client,
    pid: transport.pid,
    call: async (tool, given = {}, _meta) => {
      const { isError, structuredContent } = await client.callTool({ name: tool, arguments: given, _meta });
      return isError ? { isError, ...structuredContent } : structuredContent;
    },
  };
}

/** A criterion that holds while the file `ID.txt` says ok. */
export function fileCriterion(id, more = {}) {
  return { id, description: `${id}.txt says ok`, verify_command: `grep -qw ok ${id}.txt`, ...more };
}

export function taskNamed(id, ...depends_on) {
  return { id, description: `Do ${id}`, deliverable: `${id}.txt`, depends_on };
}

/** The arguments that say a criterion passed, for a validation or a verdict. */
export function passing(criterion_id) {
  return { status: 'passed', ...seen(criterion_id) };
}

export function seen(criterion_id) {
  return { criterion_id, evidence: 'I read the file.', evidence_type: 'file' };
}
