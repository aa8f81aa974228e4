import { plainLine, plainText } from './plain-text.js';

const LONGEST_TEXT = 400;

/** Someone else's words as one line of Markdown that renders as those words, in a table or out of one. */
export function text(words: string): string {
  return plainLine(words)
    .replaceAll(/[\\`*_[\]|~$&#]|^[-+=]|(?<=^\d+)[.)]/g, '\\$&')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');
}

/** The same, cut short where the whole is in the page and the ledger. */
export function excerpt(words: string): string {
  return text(
    words.length > LONGEST_TEXT ? `${words.slice(0, LONGEST_TEXT).replace(/\p{Cs}$/u, '')}…` : words,
  );
}

/** A name as a code span. One with characters that could end the span or its cell stays escaped text. */
export function code(name: string): string {
  const line = plainLine(name);
  return /^[^`|<>\\]+$/.test(line) ? `\`${line}\`` : text(name);
}

export function fenced(language: string, content: string): string {
  const longest = Math.max(2, ...(content.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${plainText(content)}\n${fence}`;
}

export function row(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |`;
}

export function table(headings: readonly string[], rows: readonly string[]): string {
  return [row(headings), row(headings.map(() => '---')), ...rows].join('\n');
}

/** As many leading lines as fit in `budget` characters. */
export function fitting(lines: readonly string[], budget: number): string[] {
  let used = 0;
  return lines.filter((line) => (used += line.length + 1) <= budget);
}
