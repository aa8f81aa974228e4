const BLOCK = /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[^]){60,16000})-----END /g;
/** What stands between a key's lines in a file, a string, a list of strings, a comment or a source map. */
const BETWEEN_LINES = /\\+[nr]|[\s"'`,\\*#>]|(?<=["'`]\s{0,40})\+/g;
const HEADER_LINE = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*/g;

/** The offset of each PEM block that holds a key. A parser's header strings, and an example cut short, hold none. */
export function findPrivateKeys(text: string): number[] {
  return [...text.matchAll(BLOCK)]
    .filter(([, inside = '']) => isKeyMaterial(inside))
    .map(({ index }) => index);
}

function isKeyMaterial(inside: string): boolean {
  const material = inside.replace(HEADER_LINE, '').replace(BETWEEN_LINES, '');
  return /^[A-Za-z\d+/=]{60,}$/.test(material) && !/x{12}/i.test(material);
}
