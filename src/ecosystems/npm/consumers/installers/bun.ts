import { type Installer, nativeProgram, noBuild, npmrcFor } from './installer.js';

export const bun: Installer = {
  name: 'bun',
  package: 'bun',
  program: (modules) => nativeProgram(modules, '@oven', 'bin/bun') ?? noBuild('bun'),
  asNode: (program) => `exec ${program} "$@"`,
  settings: npmrcFor,
  // Bun trusts some popular packages unless given a list, and `bun pm trust` would then pass over their scripts.
  manifest: { trustedDependencies: ['proofledger-consumer'] },
  env: { DO_NOT_TRACK: '1' },
  install: ['install', '--ignore-scripts'],
  runScripts: { args: ['pm', 'trust', '--all'], noneToRun: /^error: 0 scripts ran/m },
  list: ['pm', 'ls'],
  remove: ['remove', '--ignore-scripts'],
  error: /^error: (.+)/m,
};
