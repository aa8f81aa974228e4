const crlf = (text) => text.replaceAll('\n', '\r\n');

/** A text file as editors, shells and web forms save it. */
export const SAVED_AS = {
  'a BOM': (text) => `\ufeff${text}`,
  CRLF: crlf,
  'UTF-16LE, as PowerShell redirects': (text) => Buffer.from(`\ufeff${crlf(text)}`, 'utf16le'),
  'UTF-16BE': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'no last newline': (text) => text.trimEnd(),
  'blank lines around it': (text) => `\n${text}\n\n`,
  'spaces at the ends of lines': (text) => text.replaceAll('\n', ' \n'),
  'indented, as pasted from a page': (text) => text.replaceAll(/^/gm, '    '),
};
