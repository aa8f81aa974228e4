import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PRODUCT_ROOT } from '../../src/core/product.js';

export const CLI = join(PRODUCT_ROOT, 'dist/src/cli/main.js');
/** Node's flags for a process that is to write its peak memory to file descriptor 3. */
const TELL_PEAK = ['--import', fileURLToPath(new URL('tell-peak.js', import.meta.url))];

export interface Cost {
  ms: number;
  /** The peak resident size of proofledger's own process. */
  megabytes: number;
}

export interface Settings {
  /** Multiplies every size. */
  scale: number;
  /** Counts processor time in place of the time on the wall, which a busy machine blurs. */
  cpu: boolean;
  rounds: number;
}

/** A scratch folder, and the means to time programs in it. */
export class Bench {
  readonly root: string;
  readonly settings: Settings;
  readonly #made = new Map<string, unknown>();

  constructor(root: string, settings: Settings) {
    this.root = root;
    this.settings = settings;
  }

  size(full: number): number {
    return Math.max(2, Math.round(full * this.settings.scale));
  }

  /** Makes something once, for all the rows that need it. */
  once<Made>(name: string, make: () => Made): Made {
    if (!this.#made.has(name)) this.#made.set(name, make());
    return this.#made.get(name) as Made;
  }

  /** Writes a folder of files, and gives its path. A text that starts with `#!` is executable. */
  folder(name: string, files: Record<string, string> = {}): string {
    const dir = join(this.root, name);
    mkdirSync(dir, { recursive: true });
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(dir, path)), { recursive: true });
      writeFileSync(join(dir, path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
    return dir;
  }

  /** Milliseconds on the chosen clock. Processor time includes that of the children that have ended, but for a sandbox's. */
  now(): number {
    if (!this.settings.cpu) return performance.now();
    const { user, system } = process.cpuUsage();
    const fields = readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1)?.split(' ') ?? [];
    return (user + system) / 1000 + 10 * (Number(fields[13]) + Number(fields[14]));
  }

  /** Times a program, which has to succeed: work that failed early would look fast. */
  time([program = '', ...args]: readonly string[], cwd = this.root): Cost {
    const start = this.now();
    const { status, error, output } = spawnSync(program, args, {
      cwd,
      stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
      encoding: 'utf8',
      maxBuffer: 2 ** 28,
    });
    const ms = this.now() - start;
    if (status !== 0) {
      const said = error?.message ?? output.map((text) => text?.slice(-2000)).join('\n');
      throw new Error(`${program} ${args.join(' ')} failed: ${said}`);
    }
    return { ms, megabytes: (Number(output[3]) * 1024) / 1e6 };
  }

  proofledger(args: readonly string[], cwd?: string): Cost {
    return this.time([process.execPath, ...TELL_PEAK, CLI, ...args], cwd);
  }

  /** Each side's median. They take turns, so that a slow spell of the machine hits all alike. */
  async compare<Side extends string>(
    sides: Record<Side, () => Cost | Promise<Cost>>,
    rounds = this.settings.rounds,
  ): Promise<Record<Side, Cost>> {
    const all = Object.entries<() => Cost | Promise<Cost>>(sides).map(([name, measure]) => ({
      name,
      measure,
      costs: [] as Cost[],
    }));
    for (let round = 0; round < rounds; round++) {
      for (const { measure, costs } of all) costs.push(await measure());
    }
    return Object.fromEntries(all.map(({ name, costs }) => [name, medianOf(costs)])) as Record<Side, Cost>;
  }
}

function medianOf(costs: readonly Cost[]): Cost {
  const median = (field: keyof Cost): number =>
    costs.map((cost) => cost[field]).sort((a, b) => a - b)[costs.length >> 1] ?? NaN;
  return { ms: median('ms'), megabytes: median('megabytes') };
}
