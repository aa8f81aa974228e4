import { stripVTControlCharacters } from 'node:util';
import { textAt } from '../../../core/json-fields.js';
import { parseJson } from '../../../core/json.js';
import type { Exited } from '../../../core/observation.js';

const LONGEST = 400;
/** What Node prints around the message of a crash. */
const CRASH_NOISE = /^(?: +at .*|Node\.js v.*|file:.*:\d+\n.*\n *\^+)$/gm;

/** Why a host stopped, on one line: the message of its JSON answer, or else the end of what it printed. */
export function failureMessage({ stdout, stderr }: Exited): string {
  const said = textAt(parseJson(stdout.text), 'message') || stderr.text.trim() || stdout.text;
  const words = stripVTControlCharacters(said)
    .replaceAll(CRASH_NOISE, '')
    .replaceAll(/[\s\u2500-\u25ff]+/g, ' ')
    .trim();
  return words.length > LONGEST ? `...${words.slice(-LONGEST)}` : words || 'it printed nothing';
}
