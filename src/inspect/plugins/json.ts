import type { Finding } from '../../core/generated/types.js';
import type { Place } from '../../core/wording.js';
import { type JsonFile, lineOf } from '../../subject/json-file.js';
import { finding } from '../wording/plugins.js';

/** Runs `check` only on a file that hosts can parse, since one fault would otherwise look like many. */
export function checkJson({ path, fault }: JsonFile, check: () => Finding[]): Finding[] {
  return fault === undefined
    ? check()
    : [finding('plugin-json-invalid', 'error', { reason: fault.reason }, { path, line: fault.line })];
}

/** Where a key or a value first stands in a file. */
export function placeOf(file: JsonFile, quoted: string): Place {
  return { path: file.path, line: lineOf(file, quoted) };
}
