import { findHeadings, type Heading } from './headings.js';

/** Needs a key, so that an answer that starts with a rule is not taken for it. */
const FRONTMATTER = /^--- *\n(?:#[^\n]*\n){0,20}[\w-]+:(?=\s)[^]*?\n--- *(?=\n|$)/;

/** The same text whatever its BOM, line endings and Unicode normal form. */
export function normalize(text: string): string {
  const plain = text.replace(/^\ufeff/, '').replaceAll(/\r\n?/g, '\n');
  if (plain.length <= 16_384 || !/[^\0-\u02ff]/.test(plain)) return plain.normalize('NFC');
  // Ordering a run of combining marks takes quadratic time, so in a long text an absurd run is done in pieces.
  return plain
    .split(/(\p{M}{64})/u)
    .map((piece) => piece.normalize('NFC'))
    .join('');
}

/** Blanks any YAML frontmatter, whose last line would read as a heading, and keeps the lines' numbers. */
export function withoutFrontmatter(text: string): string {
  return text.replace(FRONTMATTER, (frontmatter) => frontmatter.replaceAll(/[^\n]+/g, ''));
}

/** The headings of a normalized text, titled as a reader sees them. */
export function visibleHeadings(text: string): Heading[] {
  return findHeadings(text).map((heading) =>
    heading.title.includes('<!--') ? { ...heading, title: withoutComments(heading.title) } : heading,
  );
}

/** The wanted text may be written as a heading, `## Summary`, and still matches at any level. */
export function headingsWith(headings: readonly Heading[], wanted: string): Heading[] {
  const title = normalize(wanted)
    .trim()
    .replace(/^#{1,6} +/, '')
    .replaceAll(/\s{2,}/g, ' ');
  return headings.filter((heading) => heading.title.includes(title));
}

/** Whether anything but headings, comments, rules and white space lies between two offsets. */
export function hasContent(text: string, headings: readonly Heading[], from: number, to: number): boolean {
  const inside = headings.filter(({ start }) => start >= from && start < to);
  const gaps = [from, ...inside.map(({ end }) => end)];
  return gaps.some((start, index) =>
    /[^-\s*_=>]/.test(withoutComments(text.slice(start, inside[index]?.start ?? to))),
  );
}

function withoutComments(text: string): string {
  return text.replaceAll(/<!--[^]*?(?:-->|$)/g, (comment) => (comment.endsWith('-->') ? '' : comment));
}
