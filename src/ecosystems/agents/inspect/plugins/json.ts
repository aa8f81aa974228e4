import type { Finding } from '../../../../core/generated/types.js';
import { errorIf, type Place } from '../../../../core/wording.js';
import { type JsonFile, lineOf } from '../../../../subject/json-file.js';
import { finding } from './wording.js';

/** Runs `check` only on a file that hosts can parse, since one fault would otherwise look like many. */
export function checkJson({ path, fault }: JsonFile, check: () => Finding[]): Finding[] {
  if (fault === undefined) return check();
  // Claude Code reads past a byte order mark, though its validator refuses one.
  const isRead = fault.isOnlyBom === true && path.includes('.claude-plugin/');
  return [
    finding('plugin-json-invalid', errorIf(!isRead), fault, { path, line: fault.line }),
    ...(isRead ? check() : []),
  ];
}

/** Where a key or a value first stands in a file. */
export function placeOf(file: JsonFile, quoted: string): Place {
  return { path: file.path, line: lineOf(file, quoted) };
}
