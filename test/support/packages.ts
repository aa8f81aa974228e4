export const NODE_SHEBANG = '#!/usr/bin/env node\n';

/** The files of an npm package named `demo`, with these fields in its manifest. */
export function npmPackage(fields, files = { 'index.js': 'exports.a = 1;\n' }) {
  return { 'package.json': { name: 'demo', version: '1.0.0', ...fields }, ...files };
}
