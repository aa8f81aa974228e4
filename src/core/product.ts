import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** The folder of the installed package. This file runs from its dist/src/core/. */
export const PRODUCT_ROOT: string = fileURLToPath(new URL('../../../', import.meta.url));

export const VERSION: string = (
  JSON.parse(readFileSync(`${PRODUCT_ROOT}package.json`, 'utf8')) as { version: string }
).version;
