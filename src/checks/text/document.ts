import { createRequire } from 'node:module';
import type MarkdownIt from 'markdown-it';
import { withLfEndings, withoutBom } from '../../core/text.js';

export interface Heading {
  level: number;
  /** Its source text, on one line and without comments. */
  title: string;
  line: number;
  /** The offsets of its first line and of the end of its last. */
  start: number;
  end: number;
}

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** Needs a key, so that an answer that starts with a rule is not taken for it. */
const FRONTMATTER = /^--- *\n(?:#[^\n]*\n){0,20}[\w-]+:(?=\s)[^]*?\n--- *(?=\n|$)/;

/** The same text whatever its BOM, line endings and Unicode normal form. */
export function normalize(text: string): string {
  const plain = withLfEndings(withoutBom(text));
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
  const tokens = (parser ??= headingParser()).parse(text, {});
  const starts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1), text.length + 1];
  return tokens.flatMap(({ type, tag, map }, index) => {
    if (type !== 'heading_open' || !map) return [];
    const title = withoutComments((tokens[index + 1]?.content ?? '').replaceAll(/[ \t\n]+/g, ' '));
    const [start = 0, next = 0] = map.map((line) => starts[line]);
    return { level: Number(tag[1]), title, line: map[0] + 1, start, end: next - 1 };
  });
}

/** Made on first use, because most commands check no Markdown. */
function headingParser(): InstanceType<typeof MarkdownIt> {
  const Parser = createRequire(import.meta.url)('markdown-it') as typeof MarkdownIt;
  const markdown = new Parser({ html: true }).disable('inline');
  // All the tokens of a long output could fill the heap, so only headings and their titles are kept.
  markdown.block.State = class extends markdown.block.State {
    override push(...args: Parameters<InstanceType<typeof markdown.block.State>['push']>) {
      const isKept = args[0] === 'heading_open' || this.tokens.at(-1)?.type === 'heading_open';
      const token = super.push(...args);
      if (!isKept) this.tokens.pop();
      return token;
    }
  };
  return markdown;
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
