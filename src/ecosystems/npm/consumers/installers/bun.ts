import { type Installer, nativeProgram, noBuild, npmrcFor } from './installer.js';

export const bun: Installer = {
  name: 'bun',
  package: 'bun',
  program: (modules) => nativeProgram(modules, '@oven', 'bin/bun') ?? noBuild('bun'),
  asNode: (program) => `exec ${program} "$@"`,
  settings: npmrcFor,
  env: { DO_NOT_TRACK: '1' },
  install: ['install', '--ignore-scripts'],
  runScripts: { args: ['pm', 'trust', '--all'] },
  list: ['pm', 'ls'],
  remove: ['remove', '--ignore-scripts'],
  error: /^error: (.+)/m,
};
