// What one line of Markdown can open, after CommonMark and GitHub's tables.
// Each function takes a line without its indent, and runs in time linear in that line.

const BLOCK_TAGS =
  'address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div|dl|dt|' +
  'fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|' +
  'menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead|title|tr|track|ul';
const ATTRIBUTE = `\\s+[a-z_:][\\w:.-]*(?:\\s*=\\s*(?:[^"'=<>\`\\s]+|'[^']*'|"[^"]*"))?`;
const LONE_TAG = new RegExp(
  `^(?:<[a-z][a-z\\d-]*(?:${ATTRIBUTE}){0,200}\\s*/?>|</[a-z][a-z\\d-]*\\s*>)\\s*$`,
  'i',
);
const BLANK = /^ *$/;
const HTML_BLOCKS: readonly (readonly [start: RegExp, end: RegExp])[] = [
  [/^<(?:script|pre|style|textarea)(?:[\s>]|$)/i, /<\/(?:script|pre|style|textarea)>/i],
  [/^<!--/, /-->/],
  [/^<\?/, /\?>/],
  [/^<![a-z]/i, />/],
  [/^<!\[CDATA\[/, /\]\]>/],
  [new RegExp(`^</?(?:${BLOCK_TAGS})(?:\\s|/?>|$)`, 'i'), BLANK],
];
const LINK_DEFINITION =
  /^\[(?! *\])(?:[^[\]\\]|\\.){1,999}\]: *(?:<[^<>]*>|[^<\s]\S*)(?: +(?:"[^"]*"|'[^']*'|\([^()]*\)))? *$/;

export function atxHeading(line: string): { level: number; title: string } | undefined {
  const level = /^#{1,6}(?= |$)/.exec(line)?.[0].length;
  return level ? { level, title: line.slice(level).replace(/ #+ *$/, '') } : undefined;
}

/** The level that this line gives to the paragraph above it. */
export function setextLevel(line: string): number | undefined {
  if (!/^(?:=+|-+) *$/.test(line)) return undefined;
  return line.startsWith('=') ? 1 : 2;
}

export function isThematicBreak(line: string): boolean {
  return /^(?:- *- *-[- ]*|\* *\* *\*[* ]*|_ *_ *_[_ ]*)$/.test(line);
}

/** The backticks or tildes that open a code fence. */
export function fenceMarker(line: string): string | undefined {
  return /^(?:`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[0];
}

export function closesFence(line: string, marker: string): boolean {
  return line.startsWith(marker) && /^(?:`+|~+) *$/.test(line);
}

/** What will end the HTML block that this line opens. */
export function htmlBlockEnd(line: string, interrupting: boolean): RegExp | undefined {
  if (!line.startsWith('<')) return undefined;
  const end = HTML_BLOCKS.find(([start]) => start.test(line))?.[1];
  return end ?? (!interrupting && LONE_TAG.test(line) ? BLANK : undefined);
}

/** The width of a list marker with its padding. Only some lists may interrupt a paragraph. */
export function listMarkerWidth(line: string, interrupting: boolean): number | undefined {
  const match = /^(?:[-+*]|(\d{1,9})[.)])( +|$)/.exec(line);
  if (!match) return undefined;
  const [whole, number = '1', padding = ''] = match;
  const empty = whole.length === line.length;
  if (interrupting && (empty || Number(number) !== 1)) return undefined;
  return empty || padding.length > 4 ? whole.length - padding.length + 1 : whole.length;
}

export function isLinkDefinition(line: string): boolean {
  return LINK_DEFINITION.test(line);
}

export function isTableHead(header: string, delimiter: string): boolean {
  if (!/^(?:[|:][-|: ]|-[-|:])[-|: ]*$/.test(delimiter)) return false;
  const columns = cellsOf(delimiter);
  return (
    columns.length > 0 &&
    columns.length === cellsOf(header).length &&
    columns.every((cell) => /^:?-+:?$/.test(cell.trim()))
  );
}

function cellsOf(row: string): string[] {
  const cells = row.trim().split(/(?<!\\)\|/);
  return cells.slice(cells[0] === '' ? 1 : 0, cells.at(-1) === '' ? -1 : undefined);
}

export function indentOf(line: string): number {
  let indent = 0;
  while (line.charCodeAt(indent) === 32) indent++;
  return indent;
}

export function expandTabs(line: string): string {
  if (!line.includes('\t')) return line;
  let added = 0;
  return line.replaceAll('\t', (_tab, offset: number) => {
    const width = 4 - ((offset + added) % 4);
    added += width - 1;
    return ' '.repeat(width);
  });
}
