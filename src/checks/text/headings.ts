// Finds headings in one pass over the lines. A Markdown library takes several times as long, and
// `proofledger/checks` promises to be light. A property test holds this to markdown-it's answers.
import * as syntax from './block-syntax.js';

export interface Heading {
  level: number;
  /** Its source text, on one line. */
  title: string;
  line: number;
  /** The offsets of its first line and of the end of its last. */
  start: number;
  end: number;
}

type Place = Pick<Heading, 'line' | 'start' | 'end'>;

/** An open block quote, or an open list item as the indent of its content. */
type Container = 'quote' | number;

/** The open block that holds lines of text. */
type Leaf =
  | { type: 'paragraph'; place: Place; text: string }
  | { type: 'fence'; marker: string }
  | { type: 'html'; end: RegExp }
  | { type: 'table'; awaitsDelimiter: boolean }
  | { type: 'empty-item' }
  | undefined;

interface Scan {
  containers: Container[];
  leaf: Leaf;
  headings: Heading[];
}

/** Deeper markers are taken as text, which bounds the work on each line. */
const MAX_DEPTH = 32;
const CODE_INDENT = 4;
const MAY_OPEN_A_BLOCK = /^[-#>*+_`~<\d]/;

/** The headings of a text whose lines end in LF. */
export function findHeadings(text: string): Heading[] {
  const scan: Scan = { containers: [], leaf: undefined, headings: [] };
  const lines = text.split('\n');
  let start = 0;
  lines.forEach((line, index) => {
    const end = start + line.length;
    readLine(scan, syntax.expandTabs(line), lines[index + 1] ?? '', { line: index + 1, start, end });
    start = end + 1;
  });
  return scan.headings;
}

function readLine(scan: Scan, line: string, next: string, place: Place): void {
  let { depth, rest } = enter(scan.containers, line);
  if (depth === scan.containers.length && continuesLeaf(scan, rest)) return;
  for (;;) {
    const indent = syntax.indentOf(rest);
    const text = rest.slice(indent);
    const { leaf } = scan;
    const inside = depth === scan.containers.length;
    const paragraph = leaf?.type === 'paragraph' ? leaf : undefined;
    if (text === '') return open(scan, depth - (inside && leaf?.type === 'empty-item' ? 1 : 0), undefined);

    if (indent < CODE_INDENT) {
      const level = paragraph && inside && syntax.setextLevel(text);
      if (level)
        return addHeading(scan, depth, level, paragraph.text, { ...paragraph.place, end: place.end });
      const inTable = inside && leaf?.type === 'table';
      const mayHeadTable = inTable ? syntax.atxHeading(text) : inside || !paragraph;
      if (mayHeadTable && startsTable(scan.containers, depth, text, next)) {
        return open(scan, depth, { type: 'table', awaitsDelimiter: true });
      }
      if (MAY_OPEN_A_BLOCK.test(text)) {
        if (opensLeaf(scan, depth, text, place, inTable || paragraph !== undefined)) return;
        const width = text.startsWith('>')
          ? quoteWidth(text)
          : syntax.listMarkerWidth(text, inside && paragraph !== undefined);
        if (width && depth < MAX_DEPTH) {
          open(scan, depth, undefined);
          depth = scan.containers.push(text.startsWith('>') ? 'quote' : indent + width);
          rest = text.slice(width);
          if (!text.startsWith('>') && syntax.indentOf(rest) === rest.length)
            return open(scan, depth, { type: 'empty-item' });
          continue;
        }
      }
      if (inTable) return;
    }
    // A paragraph goes on even where the line leaves out the markers of its containers.
    if (paragraph) paragraph.text += ` ${text}`;
    else if (indent >= CODE_INDENT || syntax.isLinkDefinition(text)) open(scan, depth, undefined);
    else open(scan, depth, { type: 'paragraph', place, text });
    return;
  }
}

/** How many of the open containers a line continues, and what is left of it inside them. */
function enter(containers: readonly Container[], line: string): { depth: number; rest: string } {
  let depth = 0;
  let rest = line;
  for (const container of containers) {
    const indent = syntax.indentOf(rest);
    if (container === 'quote' ? rest[indent] !== '>' : indent < container && indent < rest.length) break;
    rest = rest.slice(container === 'quote' ? indent + quoteWidth(rest.slice(indent)) : container);
    depth++;
  }
  return { depth, rest };
}

function quoteWidth(text: string): number {
  return text[1] === ' ' ? 2 : 1;
}

/** Whether the open leaf takes this line, whatever it looks like. */
function continuesLeaf(scan: Scan, rest: string): boolean {
  const { leaf } = scan;
  if (leaf?.type === 'fence') {
    const indent = syntax.indentOf(rest);
    if (indent < CODE_INDENT && syntax.closesFence(rest.slice(indent), leaf.marker)) scan.leaf = undefined;
  } else if (leaf?.type === 'html') {
    if (leaf.end.test(rest)) scan.leaf = undefined;
  } else if (leaf?.type === 'table' && leaf.awaitsDelimiter) {
    leaf.awaitsDelimiter = false;
  } else {
    return false;
  }
  return true;
}

function startsTable(containers: readonly Container[], depth: number, text: string, next: string): boolean {
  if (!text.includes('|')) return false;
  const below = enter(containers.slice(0, depth), syntax.expandTabs(next));
  const indent = syntax.indentOf(below.rest);
  return below.depth === depth && indent < CODE_INDENT && syntax.isTableHead(text, below.rest.slice(indent));
}

function opensLeaf(scan: Scan, depth: number, text: string, place: Place, interrupting: boolean): boolean {
  const heading = syntax.atxHeading(text);
  const marker = syntax.fenceMarker(text);
  const end = syntax.htmlBlockEnd(text, interrupting);
  if (heading) addHeading(scan, depth, heading.level, heading.title, place);
  else if (marker) open(scan, depth, { type: 'fence', marker });
  else if (end) open(scan, depth, end.test(text) ? undefined : { type: 'html', end });
  else if (syntax.isThematicBreak(text)) open(scan, depth, undefined);
  else return false;
  return true;
}

function addHeading(scan: Scan, depth: number, level: number, title: string, place: Place): void {
  open(scan, depth, undefined);
  scan.headings.push({ level, title: title.trim().replaceAll(/ {2,}/g, ' '), ...place });
}

/** Closes the open leaf and every container below `depth`, and opens `leaf` there. */
function open(scan: Scan, depth: number, leaf: Leaf): void {
  while (scan.containers.length > depth) scan.containers.pop();
  scan.leaf = leaf;
}
