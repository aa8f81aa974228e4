import { existsSync } from 'node:fs';
import { cp } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { createStateFolder } from '../../plan/config/state-folder.js';
import { slashedPath, STATE_FOLDER } from '../../core/folders.js';
import { PRODUCT_ROOT } from '../../core/product.js';

/**
 * A folder with our schemas that a committed file can name: that of the project's own install, else a copy that
 * git and npm do not see. An absolute path would publish the user's folders, and an address needs a network.
 */
export async function schemasFor(projectDir: string): Promise<string> {
  const installed = installedAbove(projectDir);
  if (installed) return installed;
  const copy = join(projectDir, STATE_FOLDER, 'schemas');
  await createStateFolder(dirname(copy));
  await cp(join(PRODUCT_ROOT, 'schemas'), copy, { recursive: true });
  return copy;
}

/** The comment by which editors check and complete the YAML file at `path`. */
export function schemaLine(schemas: string, name: 'config' | 'cases', path: string): string {
  return `# yaml-language-server: $schema=${slashedPath(dirname(path), schemas)}/${name}.schema.json\n`;
}

function installedAbove(dir: string): string | undefined {
  const schemas = join(dir, 'node_modules/proofledger/schemas');
  if (existsSync(schemas)) return schemas;
  return dirname(dir) === dir || existsSync(join(dir, '.git')) ? undefined : installedAbove(dirname(dir));
}
