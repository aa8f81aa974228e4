import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import type { Subject } from '../../../core/subject.js';
import { MANIFEST_PATHS } from '../read/plugins.js';
import { scanWorkingTree } from '../../../subject/working-tree.js';
import type { RunContext } from '../../../run/workspace/host.js';
import { placeFiles } from '../../../run/workspace/place-files.js';

const SKILL = {
  'skills/canary/SKILL.md':
    '---\nname: canary\ndescription: Shows that the host works.\n---\n\nSay "tweet".\n',
};

const SERVER = `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'canary', version: '1' } },
      'tools/list': { tools: [{ name: 'sing', description: 'Sings.', inputSchema: { type: 'object' } }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'no such method' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;

/** A release that is known to work. If a host fails this one too, the host is broken. */
export async function canary({ subject, scratch }: RunContext, asPlugin: boolean): Promise<Subject> {
  const named = { name: 'canary', version: '1.0.0' };
  const mcpServers = { canary: { command: 'node', args: ['-e', SERVER] } };
  const plugin = {
    [MANIFEST_PATHS['claude-code']]: JSON.stringify(named),
    [MANIFEST_PATHS.gemini]: JSON.stringify({ ...named, mcpServers }),
    '.mcp.json': JSON.stringify({ mcpServers }),
  };
  const dir = mkdtempSync(join(scratch, 'canary-'));
  placeFiles(dir, [], { ...SKILL, ...(asPlugin && plugin) });
  const { files } = await scanWorkingTree(dir, { ownFiles: [] });
  return { ...subject, isNpmPackage: false, dir, files };
}
