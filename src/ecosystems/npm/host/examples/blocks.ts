import MarkdownIt from 'markdown-it';
import { SCRIPT_LANGUAGES } from '../../read/readme.js';

/** A block of code in a README. */
export interface Block {
  code: string;
  /** The README's line that holds the first line of code. */
  line: number;
  /** The headings that it stands under, without the page's title. */
  headings: string[];
  /** The paragraph that leads up to it. */
  lead: string;
}

const SCRIPT_LABEL = new RegExp(String.raw`^(${SCRIPT_LANGUAGES})(?![\w-])`, 'i');
const IMPORTS = /^\s*import\s.*['"]|\brequire\(['"]/m;

/** The blocks that are labelled as JavaScript or TypeScript, and those with no label that import something. */
export function scriptBlocks(markdown: string): Block[] {
  const tokens = new MarkdownIt({ html: true }).disable('inline').parse(markdown, {});
  const blocks: Block[] = [];
  const headings: string[] = [];
  let lead = '';
  for (const [index, { type, tag, info, content, map }] of tokens.entries()) {
    const text = tokens[index + 1]?.content ?? '';
    if (type === 'paragraph_open') lead = text;
    if (type === 'heading_open') {
      const level = Number(tag.slice(1));
      headings.length = level;
      if (index > 0 && (level > 1 || blocks.length > 0)) headings.push(text);
      lead = '';
    }
    if (type !== 'fence' && type !== 'code_block') continue;
    if (info.trim() === '' ? IMPORTS.test(content) : SCRIPT_LABEL.test(info.trim())) {
      const line = (map?.[0] ?? 0) + (type === 'fence' ? 2 : 1);
      blocks.push({ code: content, line, headings: headings.filter(Boolean), lead });
    }
    lead = '';
  }
  return blocks;
}
