/** The text without the byte order mark (BOM) that some editors put at its start. */
export function withoutBom(text: string): string {
  return text.replace(/^\ufeff/, '');
}

/** The text with LF in place of every CRLF and lone CR. */
export function withLfEndings(text: string): string {
  return text.replaceAll(/\r\n?/g, '\n');
}

/** "1 case", "2 cases". */
export function count(amount: number, noun: string, plural = `${noun}s`): string {
  return `${amount} ${amount === 1 ? noun : plural}`;
}

/** "a, b, c and 2 more". */
export function listSome(items: readonly string[], most = 3): string {
  const shown = items.slice(0, most).join(', ');
  return items.length > most ? `${shown} and ${items.length - most} more` : shown;
}

/** The first lines of a list, and then one that counts the rest. */
export function firstLines(lines: readonly string[], most: number): string[] {
  return [...lines.slice(0, most), ...(lines.length > most ? [`and ${lines.length - most} more`] : [])];
}

/** Keeps the start and the end of a long text, and says how much is left out. */
export function cutMiddle(text: string, length: number): string {
  if (text.length <= length) return text;
  const half = Math.floor(length / 2);
  const start = text.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  const end = text.slice(-half).replace(/^[\udc00-\udfff]/, '');
  return `${start}\n[... ${text.length - start.length - end.length} characters cut ...]\n${end}`;
}

/** Spells out control and direction characters, so that someone else's text cannot steer a terminal. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|[\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    const code = character.charCodeAt(0);
    return code > 0xff ? `\\u${code.toString(16)}` : `\\x${code.toString(16).padStart(2, '0')}`;
  });
}

/** A pattern that matches exactly this text. */
export function escapeRegExp(text: string): string {
  return text.replaceAll(/[$()*+./?[\\\]^{|}]/g, '\\$&');
}

/** The number of the line that an offset lies on, from 1. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

/** `lineAt` for many offsets in one text. It counts on from its last answer, forwards or back. */
export function lineCounter(text: string, firstLine = 1): (offset: number) => number {
  let ends: number[] | undefined;
  let passed = 0;
  return (offset) => {
    ends ??= lineEndsIn(text);
    while ((ends[passed - 1] ?? -Infinity) >= offset) passed--;
    while ((ends[passed] ?? Infinity) < offset) passed++;
    return firstLine + passed;
  };
}

function lineEndsIn(text: string): number[] {
  const ends: number[] = [];
  for (let end = -1; (end = text.indexOf('\n', end + 1)) !== -1;) ends.push(end);
  return ends;
}

/** A text in quotes, inside which a POSIX shell expands nothing. */
export function shellQuoted(text: string): string {
  return `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A word of a command as someone would type it: in quotes only where it needs them. */
export function shellWord(text: string): string {
  return /^[\w@%+=:,./-]+$/.test(text) ? text : shellQuoted(text);
}
