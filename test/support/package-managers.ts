import { delimiter, join } from 'node:path';
import { tempFolder, world } from './world.js';

/** Installs package managers from the registry for one test, and resolves to their node_modules. */
export async function installManagers(t, ...specs) {
  const user = world(t, { 'package.json': {} });
  const flags = ['--ignore-scripts', '--no-audit', '--no-bin-links'];
  const { code, stderr } = await user.exec('npm', ['install', ...flags, ...specs]);
  if (code !== 0) throw new Error(stderr);
  return join(user.dir, 'node_modules');
}

/** This PATH, with a Node script first on it as the command `name`. */
export function pathWith(t, name, script) {
  const bin = tempFolder(t, { [name]: `#!/bin/sh\nexec node '${script}' "$@"` });
  return `${bin}${delimiter}${process.env.PATH}`;
}
