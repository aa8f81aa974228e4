import { count } from '../core/text.js';

/** Masks what must not be shown. It sees a whole text, since half of a secret would not be recognised. */
export type Clean = (text: string) => string;

const WIDTH = 160;
const LEAD = 40;

/** A text in quotes, on one line, cut to the part around `at`. */
export function quote(text: string, at = 0): string {
  const start = text.length <= WIDTH ? 0 : Math.max(0, at - LEAD);
  const part = text.slice(start, start + WIDTH).replaceAll(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? '...' : ''}${JSON.stringify(part)}${start + WIDTH < text.length ? '...' : ''}`;
}

/** The start of a text, and how much there is when that is not all. */
export function excerpt(text: string): string {
  if (text === '') return 'nothing';
  const shown = withoutFinalNewline(text) || text;
  return shown.length <= WIDTH ? quote(shown) : `${quote(shown)} (${count(countLines(text), 'line')})`;
}

/** The line that holds an offset, with its number when there are others. */
export function excerptAt(text: string, offset: number): string {
  const start = offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
  const end = text.indexOf('\n', offset);
  const line = quote(text.slice(start, end === -1 ? undefined : end), offset - start);
  const alone = start === 0 && (end === -1 || end === text.length - 1);
  return alone ? line : `line ${countLines(text.slice(0, start)) + 1}: ${line}`;
}

/** Where `text` first departs from `wanted`. */
export function firstDifference(wanted: string, text: string): string {
  let offset = 0;
  while (offset < text.length && text[offset] === wanted[offset]) offset++;
  if (wanted.length <= WIDTH && text.length <= WIDTH) return text === '' ? 'nothing' : quote(text);
  return `${excerptAt(text, offset)}, in place of ${excerptAt(wanted, offset)}`;
}

/** A final newline ends the last line, and starts no other. */
export function countLines(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) lines++;
  return lines;
}

export function withoutFinalNewline(text: string): string {
  return text.endsWith('\n') ? text.slice(0, -1) : text;
}

/** Cuts a text that is already fit for one line. */
export function shorten(text: string): string {
  return text.length <= WIDTH ? text : `${text.slice(0, WIDTH).replace(/[\ud800-\udbff]$/, '')}...`;
}
