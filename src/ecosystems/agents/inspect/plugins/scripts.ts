import type { Finding } from '../../../../core/generated/types.js';
import type { Subject } from '../../../../core/subject.js';
import type { Place } from '../../../../core/wording.js';
import { locate, readShipped } from '../../../../subject/locate.js';
import { finding } from './wording.js';

export interface ScriptUse {
  /** Who runs it, in words, and where that is declared. */
  user: string;
  place: Place;
  /** From the root of the subject. */
  script: string;
  /** Whether the system starts the file itself, rather than an interpreter that reads it. */
  isProgram: boolean;
}

/** A file that a hook or a server's command runs. */
export function checkScript(subject: Subject, { user, place, script, isProgram }: ScriptUse): Finding[] {
  // An install makes these.
  if (/(?:^|\/)(?:node_modules|\.?venv)\//.test(script)) return [];
  const location = locate(subject, script);
  if (!('path' in location)) return [finding('plugin-script-missing', 'error', { user, script }, place)];
  if (!isProgram || location.kind !== 'file') return [];
  const { path } = location;
  if (!subject.files.get(path)?.executable)
    return [finding('plugin-script-not-executable', 'error', { user }, { path })];
  const start = readShipped(subject, path)?.toString('latin1', 0, 256) ?? '';
  return /^#![^\n]*\r\n/.test(start)
    ? [finding('plugin-script-crlf', 'error', { user }, { path, line: 1 })]
    : [];
}
