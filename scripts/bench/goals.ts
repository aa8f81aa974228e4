// Times a goal of 200 events and one of 2,000: making them over stdio, a call at a time, and then `goal check`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PRODUCT_ROOT } from '../../src/core/product.js';

const CLI = join(PRODUCT_ROOT, 'dist/src/cli/main.js');
const CRITERIA = Array.from({ length: 10 }, (_, index) => ({ id: `c${index}`, description: 'It holds.' }));
/** Ten times the events may cost ten times as much. The rest is room for noise. */
const MOST_TIMES = 12;

async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function validate(client: Client, events: number): Promise<void> {
  for (let event = 0; event < events; event++) {
    const given = {
      criterion_id: `c${event % CRITERIA.length}`,
      status: 'failed',
      evidence: `Attempt ${event}.`,
    };
    const { isError, content } = await client.callTool({ name: 'validate_criterion', arguments: given });
    if (isError) throw new Error(JSON.stringify(content));
  }
}

async function measure(root: string, events: number): Promise<Record<string, number>> {
  const cwd = join(root, String(events));
  const env = { PROOFLEDGER_HOME: join(root, 'home') };
  mkdirSync(cwd);
  const client = new Client({ name: 'bench', version: '1.0.0' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd, env }));
  await client.callTool({ name: 'quick_start_goal', arguments: { criteria: CRITERIA } });
  const times = {
    'every call': await milliseconds(() => validate(client, events)),
    'goal check': await milliseconds(() => spawnSync(process.execPath, [CLI, 'goal', 'check'], { cwd, env })),
  };
  await client.close();
  return times;
}

const root = mkdtempSync(join(tmpdir(), 'proofledger-bench-'));
try {
  const small = await measure(root, 200);
  const large = await measure(root, 2000);
  console.log('A goal of 200 events, and one of 2,000');
  for (const [name, few] of Object.entries(small)) {
    const many = large[name] ?? NaN;
    console.log(`  ${name}  ${few.toFixed(0)} ms  ${many.toFixed(0)} ms  x${(many / few).toFixed(1)}`);
    if (many / few > MOST_TIMES) process.exitCode = 1;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
