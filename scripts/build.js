// Builds dist/ from nothing but the lockfile. With --tests it compiles the tests too.
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installOnce, node, root, tsc } from './toolchain.js';

const dist = join(root, 'dist');

function generateWhenSchemasChanged() {
  const hash = createHash('sha256');
  const schemas = readdirSync(join(root, 'schemas')).map((file) => `schemas/${file}`);
  for (const file of [...schemas, 'scripts/generate.js', 'package-lock.json']) {
    hash.update(readFileSync(join(root, file)));
  }
  const stamp = join(dist, 'schemas.sha256');
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(join(dist, 'src/core/generated'), { recursive: true, force: true });
  node('scripts/generate.js', '--code-only');
  writeFileSync(stamp, digest);
}

/** tsc never deletes, so the output of a renamed file would still ship, or still run as a test. */
function removeOrphans() {
  for (const output of readdirSync(dist, { recursive: true })) {
    const source = output.replace(/(\.d\.ts|\.js)$/, '.ts');
    if (source !== output && !existsSync(join(root, source))) rmSync(join(dist, output));
  }
}

installOnce();
generateWhenSchemasChanged();
removeOrphans();
if (process.argv.includes('--tests')) tsc('--project', 'test');
tsc();
node('scripts/bundle.js');
chmodSync(join(dist, 'src/cli/main.js'), 0o755);
