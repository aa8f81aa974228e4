import { type Bench, CLI, type Cost } from '../bench.js';
import type { Row } from '../table.js';

const STARTS = 10;

export async function versionRows(bench: Bench): Promise<Row[]> {
  function timeNode(...args: string[]): Cost {
    const starts = Array.from({ length: STARTS }, () => bench.time([process.execPath, ...args]).ms);
    return { ms: starts.reduce((sum, ms) => sum + ms) / STARTS, megabytes: NaN };
  }
  const { ours, node } = await bench.compare({
    ours: () => timeNode(CLI, '--version'),
    node: () => timeNode('-e', '0'),
  });
  return [{ work: '`--version`', ours: ours.ms, beside: '`node -e 0`', theirs: node.ms, most: 2.5 }];
}
