import MarkdownIt, { type Token } from 'markdown-it';
import { cutFrontmatter } from '../../../agents/read/frontmatter.js';

export interface Link {
  /** As written. */
  target: string;
  line: number;
}

export interface Page {
  links: Link[];
  /** In lower case. */
  anchors: Set<string>;
}

const COMMENT = /<!--[^]*?(?:-->|$)/g;
const TAG = /<([a-z]\w*)\s[^<>]*>/gi;
const ATTRIBUTE = /\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))/gi;

const parser = new MarkdownIt({ html: true });
parser.normalizeLink = (target) => target;
parser.validateLink = () => true;

/** The links and anchors that a reader would see. Those in code, comments and frontmatter are only text. */
export function parsePage(text: string): Page {
  const { body, bodyLine } = cutFrontmatter(text);
  const page: Page = { links: [], anchors: new Set(['', 'top', 'readme']) };
  const headings = new Map<string, number>();
  const blocks = parser.parse(body, {});
  let line = bodyLine;
  for (const [index, block] of blocks.entries()) {
    // A table's cell has no lines of its own, and takes those of its row.
    if (block.map) line = bodyLine + block.map[0];
    if (block.type === 'html_block') readHtml(page, block.content, line);
    if (block.type !== 'inline') continue;
    readInline(page, block.children ?? [], line);
    if (blocks[index - 1]?.type === 'heading_open') readHeading(page, block, headings);
  }
  return page;
}

function readInline(page: Page, tokens: readonly Token[], firstLine: number): void {
  let line = firstLine;
  for (const token of tokens) {
    const target = token.attrGet('href') ?? token.attrGet('src');
    if (target !== null) page.links.push({ target: String(target), line });
    if (token.type === 'html_inline') readHtml(page, token.content, line);
    if (token.type.endsWith('break')) line++;
  }
}

function readHtml(page: Page, html: string, line: number): void {
  for (const [tag] of html.replace(COMMENT, '').matchAll(TAG)) {
    for (const [, name = '', ...values] of tag.matchAll(ATTRIBUTE)) {
      const value = values.join('');
      if (/^(?:id|name)$/i.test(name)) page.anchors.add(value.toLowerCase());
      else page.links.push({ target: value, line });
    }
  }
}

/** GitHub's rule: punctuation goes, each space becomes a hyphen, and a repeat gets a number. */
function readHeading(page: Page, { children, content }: Token, seen: Map<string, number>): void {
  const words = (children ?? []).filter(({ type }) => type === 'text' || type === 'code_inline');
  const title = words.map((token) => token.content).join('');
  const slug = title
    .toLowerCase()
    .replaceAll(/[^\p{L}\p{M}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');
  const repeats = seen.get(slug) ?? 0;
  seen.set(slug, repeats + 1);
  const anchor = repeats === 0 ? slug : `${slug}-${repeats}`;
  // GitHub keeps the invisible mark that follows many an emoji. Other readers drop it, and so do writers.
  page.anchors.add(anchor).add(anchor.replaceAll('\ufe0f', ''));
  page.anchors.add(/\{#([\w-]+)\}$/.exec(content)?.[1]?.toLowerCase() ?? '');
}
