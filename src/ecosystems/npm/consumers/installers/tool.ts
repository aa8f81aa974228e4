import { HarnessError } from '../../../../core/errors.js';
import type { RunContext } from '../../../../core/host.js';
import { requireNpm } from '../../../../core/process/npm.js';
import { shellQuoted } from '../../../../core/text.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { installPinned } from '../../host/pinned.js';
import { addCommand, type Installer } from './installer.js';

/** A pinned copy of an installer. */
export interface Tool {
  installer: Installer;
  version: string;
  /** The node_modules that it lies in, and its file. */
  modules: string;
  program: string;
}

/** The command of a tool that is also a runtime leaves this file in the trial folder. */
export const STARTED_MARK = '.runtime-started';

export async function fetchTool(context: RunContext, installer: Installer, version: string): Promise<Tool> {
  if (process.platform === 'win32') {
    throw new HarnessError(`the host ${installer.name} does not run on Windows`, 'Run it on Linux or macOS.');
  }
  const modules = await installPinned(context, installer.package, version);
  return { installer, version, modules, program: installer.program(modules) };
}

/** Puts the tool's command on the trial folder's PATH. */
export function useTool(trialFolder: TrialFolder, { installer, modules, program }: Tool): void {
  const command = [...(/\.[cm]?js$/.test(program) ? [process.execPath] : []), program]
    .map(shellQuoted)
    .join(' ');
  const mark = installer.asNode ? `: > ${shellQuoted(`${trialFolder.root}/${STARTED_MARK}`)}\n` : '';
  trialFolder.show(modules);
  trialFolder.setEnv({ NO_COLOR: '1', ...installer.env });
  trialFolder.addToPath(trialFolder.folder('commands'));
  addCommand(trialFolder, installer.name, `${mark}exec ${command} "$@"`);
}

/** Makes `node`, and so every command with Node's first line, start the tool's own runtime. npm stays on Node. */
export function useAsNode(trialFolder: TrialFolder, { installer, version, program }: Tool): void {
  if (!installer.asNode) return;
  addCommand(trialFolder, 'node', installer.asNode(shellQuoted(program)));
  for (const name of ['npm', 'npx']) {
    const script = `${requireNpm().dir}/bin/${name}-cli.js`;
    addCommand(trialFolder, name, `exec ${shellQuoted(process.execPath)} ${shellQuoted(script)} "$@"`);
  }
  trialFolder.environment.runtime = { name: installer.name, version };
}
