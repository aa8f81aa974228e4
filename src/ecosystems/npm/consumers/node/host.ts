import { existsSync, mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { linkProgram } from '../../../../core/links.js';
import type { HostSpec } from '../../../../core/generated/types.js';
import type { Host, RunContext } from '../../../../core/host.js';
import { npmAt, requireNpm } from '../../../../core/process/npm.js';
import { runTool } from '../../../../core/process/tool.js';
import type { Sandbox } from '../../../../core/sandbox.js';
import { outsideSystem } from '../../../../run/sandbox/system-mounts.js';
import { npmHost } from '../../host/host.js';
import { nodeRange } from '../../read/audience.js';
import { readManifest } from '../../read/manifest.js';
import { findNode } from './find.js';

/** The host npm, on another Node: that Node installs the release with its own npm, and runs every case. */
export async function nodeHost(context: RunContext, spec: HostSpec, folder?: string): Promise<Host> {
  const engines = nodeRange(readManifest(context.subject) ?? {});
  const { path, version } = await findNode(context, spec.version, engines, folder);
  const host = npmHost(await onNode(context, path, version), { name: 'npm', tools: spec.tools });
  return {
    async open(testCase, arm) {
      const workspace = await host.open(testCase, arm);
      const { environment } = workspace;
      environment.tools['npm'] = environment.version ?? '';
      Object.assign(environment, { version, runtime: { name: 'node', version } });
      return workspace;
    },
  };
}

async function onNode(context: RunContext, node: string, version: string): Promise<RunContext> {
  if (version === process.versions.node) return context;
  const prefix = dirname(dirname(node));
  const own = join(prefix, 'lib/node_modules/npm');
  const npm = { ...(existsSync(join(own, 'bin/npm-cli.js')) ? npmAt(own) : requireNpm()), node };
  const links = mkdtempSync(join(context.scratch, 'node-'));
  const targets = { node, npm: npm.cli, npx: join(npm.dir, 'bin/npx-cli.js') };
  for (const [name, target] of Object.entries(targets)) linkProgram(target, join(links, name));

  const shown = [links, node, npm.dir, ...(await librariesOf(node))];
  const sandbox: Sandbox = {
    ...context.sandbox,
    path: [links, ...context.sandbox.path],
    start: (launch, reach) =>
      context.sandbox.start(launch, { ...reach, readable: [...shown, ...reach.readable] }),
  };
  return { ...context, sandbox, node: { version, npm } };
}

/** A Node from conda or Homebrew loads libraries from its own prefix. The rest of that, with its global packages, stays hidden. */
async function librariesOf(node: string): Promise<string[]> {
  const script = 'process.report.getReport().sharedObjects.join("\\n")';
  return outsideSystem((await runTool(node, ['--print', script], { cwd: dirname(node) })).stdout.split('\n'));
}
