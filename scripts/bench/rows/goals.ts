import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { homeFolder } from '../../../src/core/folders.js';
import { type Bench, CLI, type Cost } from '../bench.js';
import { amount, growthRows, type Row } from '../table.js';

const CRITERIA = Array.from({ length: 10 }, (_, index) => ({ id: `c${index}`, description: 'It holds.' }));

export async function goalRows(bench: Bench): Promise<Row[]> {
  const [few, many] = [bench.size(200), bench.size(2000)];
  const [short, long] = [bench.folder('short-goal'), bench.folder('long-goal')];
  const written = await bench.compare(
    { tenth: () => timeEvents(bench, short, few), whole: () => timeEvents(bench, long, many) },
    1,
  );
  const read = await bench.compare({
    tenth: () => bench.proofledger(['goal', 'status'], short),
    whole: () => bench.proofledger(['goal', 'status'], long),
  });
  return [
    ...growthRows(`A goal of ${amount(many)} events, over MCP`, written.whole, written.tenth),
    ...growthRows('`goal status` of it', read.whole, read.tenth),
  ];
}

/** A server's whole life, with one call for each event. */
async function timeEvents(bench: Bench, cwd: string, events: number): Promise<Cost> {
  const start = bench.now();
  const env = { PROOFLEDGER_HOME: homeFolder() };
  const transport = new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env });
  const client = new Client({ name: 'bench', version: '1.0.0' });
  async function call(name: string, given: Record<string, unknown>): Promise<void> {
    const { isError, content } = await client.callTool({ name, arguments: given });
    if (isError) throw new Error(JSON.stringify(content));
  }
  await client.connect(transport);
  await call('quick_start_goal', { criteria: CRITERIA });
  for (let event = 0; event < events; event++) {
    await call('validate_criterion', {
      criterion_id: `c${event % CRITERIA.length}`,
      status: 'failed',
      evidence: `Attempt ${event}.`,
    });
  }
  const [, peak] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${transport.pid}/status`, 'utf8')) ?? [];
  await client.close();
  return { ms: bench.now() - start, megabytes: (Number(peak) * 1024) / 1e6 };
}
