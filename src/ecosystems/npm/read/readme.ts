import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../../core/limits.js';
import { decodeText } from '../../../core/read-text.js';
import type { FileTree } from '../../../core/subject.js';
import { escapeRegExp } from '../../../core/text.js';
import { ships } from './files.js';

export interface Readme {
  path: string;
  text: string;
}

/** The labels of a code block that holds JavaScript, or a language that is built on it. */
export const SCRIPT_LANGUAGES = '[cm]?[jt]s|[jt]sx|javascript|typescript|node|es6';
const SCRIPT_FENCE = new RegExp(String.raw`(\`\`\`|~~~) *(${SCRIPT_LANGUAGES})\b`, 'i');

/** The package's README, if it may hold examples. This is cheap to tell, since it parses nothing. */
export function readmeWithExamples(tree: FileTree, name: string): Readme | undefined {
  const names = [...tree.files.keys()].filter((path) => /^readme(\.(md|markdown))?$/i.test(path));
  const path = names.find((each) => each.includes('.')) ?? names[0];
  if (path === undefined || !ships(tree, path)) return undefined;
  if ((tree.files.get(path)?.size ?? 0) > LIMITS.inputFileBytes) return undefined;
  const text = decodeText(readFileSync(join(tree.dir, path)));
  const ownImport = new RegExp(String.raw`(from|import|require) *\(? *['"]${escapeRegExp(name)}['"/]`);
  return SCRIPT_FENCE.test(text) || ownImport.test(text) ? { path, text } : undefined;
}
