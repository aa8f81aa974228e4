import gte from 'semver/functions/gte.js';
import { type Installer, nativeProgram, noBuild, npmrcFor } from './installer.js';

export const denoOf = (version: string): Installer => ({
  name: 'deno',
  package: 'deno',
  program: (modules) => nativeProgram(modules, '@deno', 'deno') ?? noBuild('deno'),
  // A file runs as Deno's users run it, and a command's link as the file behind it.
  // Under the name `node`, Deno also takes Node's flags, such as -e.
  asNode: (program) => `
case $1 in -*|'') exec -a node ${program} "$@" ;; esac
exec ${program} run --allow-all "$(readlink -f "$1" || echo "$1")" "\${@:2}"`,
  settings: npmrcFor,
  env: { DENO_NO_UPDATE_CHECK: '1' },
  install: ['install', '--quiet'],
  runScripts: { args: ['install', '--allow-scripts'] },
  list: gte(version, '2.9.0') ? ['list'] : undefined,
  remove: ['remove'],
  error: /^error: ([^]+?)(?:\n\nStack backtrace|$(?![^]))/m,
});
