import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { walkFiles } from '../../src/core/walk.js';

const below = (folder) =>
  existsSync(join(PRODUCT_ROOT, folder))
    ? [...walkFiles(join(PRODUCT_ROOT, folder))].map((path) => `${folder}/${path}`)
    : [];

/** Every page that we wrote for readers, by its path in the repository. */
export const PAGES = [...readdirSync(PRODUCT_ROOT), ...['docs', 'examples', 'skills'].flatMap(below)]
  .filter((path) => path.endsWith('.md') && !path.includes('node_modules/'))
  .sort();

export const readPage = (path) => readFileSync(join(PRODUCT_ROOT, path), 'utf8');
