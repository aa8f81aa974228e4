import { stripVTControlCharacters } from 'node:util';
import type { Style } from './style.js';

const LEAST_ROOM = 20;
/** A line's indent, with the bullet, or the label and its gap, that its text follows. */
const LEAD = /^ *(?:- |\S+ {2,})?/;

/** Breaks lines between words to fit a terminal, each below its own text. A quoted output, or a command to copy, stays as it is. */
export function wrapped(lines: readonly string[], { columns }: Style): string[] {
  return lines.flatMap((line) => {
    const shown = stripVTControlCharacters(line);
    if (!columns || shown.length <= columns || /^ *\| |^ {6}(git|proofledger) /.test(shown)) return [line];
    const indent = LEAD.exec(shown)?.[0].length ?? 0;
    return breakLine(line, columns, columns - indent < LEAST_ROOM ? 2 : indent);
  });
}

function breakLine(line: string, columns: number, indent: number): string[] {
  const done: string[] = [];
  let current = '';
  for (const word of line.split(/(?<=\S)(?= )/)) {
    const isPastLead = widthOf(current) > indent;
    if (isPastLead && widthOf(current + word) > columns) {
      done.push(current);
      current = ' '.repeat(indent) + word.trimStart();
    } else {
      current += word;
    }
  }
  return [...done, current];
}

function widthOf(text: string): number {
  return stripVTControlCharacters(text).length;
}
