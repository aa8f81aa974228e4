import { printable } from '../../core/text.js';

/** Someone else's text, with each character that a page hides or XML forbids spelled out. */
export function plainText(text: string): string {
  return printable(text.replaceAll('\r\n', '\n')).replaceAll(
    /[\p{Cs}\ufffe\uffff]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

/** The same, where a line break would end the cell, the name or the test point. */
export function plainLine(text: string): string {
  return plainText(text).replaceAll(/\s+/g, ' ').trim();
}

/** "2030-01-02 03:04 UTC". */
export function plainDate(date: string): string {
  return date.replace(/^([\d-]+)T(\d\d:\d\d).*Z$/, '$1 $2 UTC');
}
