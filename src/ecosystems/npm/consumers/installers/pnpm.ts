import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { binsOf, manifestIn } from '../../read/manifest.js';
import { type Installer, nativeProgram, noBuild, npmrcFor } from './installer.js';

export const pnpm: Installer = {
  name: 'pnpm',
  package: 'pnpm',
  // Before version 12 it is a script.
  program(modules) {
    const dir = join(modules, 'pnpm');
    const script = binsOf(manifestIn(dir) ?? {}, { dir, files: new Map() }).get('pnpm') ?? '';
    return /\.[cm]?js$/.test(script)
      ? join(dir, script)
      : (nativeProgram(modules, '@pnpm', 'pnpm') ?? noBuild('pnpm'));
  },
  settings: npmrcFor,
  env: { pnpm_config_update_notifier: 'false' },
  install: ['install', '--ignore-scripts', '--reporter=append-only'],
  runScripts: { args: ['rebuild', '--pending', '--config.dangerously-allow-all-builds=true'] },
  list: ['list', '--depth=0'],
  remove: ['remove'],
  error: /(ERR_PNPM_\w+[^]*?)(?:\n\s*help:|\n\nThis error|$)/,

  // It refuses to change a project that was installed from another store, and the store is below HOME.
  moved({ root, home }) {
    const path = join(root, 'node_modules/.modules.yaml');
    const text = readFileSync(path, 'utf8').replace(
      /(storeDir"?: "?).*?[/\\]case-\w+[/\\]home/,
      (_, key) => key + home,
    );
    writeFileSync(path, text);
  },
};
