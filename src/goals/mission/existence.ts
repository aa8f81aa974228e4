/** A criterion that says only that a path is there, or is not. */
export interface Existence {
  path: string;
  negated: boolean;
  /** `file` when the criterion calls it one, else `folder` when the path ends in a slash. */
  kind: 'file' | 'folder' | 'any';
}

/** Longer than any path, and short enough that no pattern below can take long. */
const MAX_LENGTH = 1000;
const ABSENT = [
  /^no (.+?)( file)? exists$/i,
  /^(.+?)( file)? (?:(?:does not|doesn['’]t|must not|should not) exist|no longer exists)$/i,
  /^(.+?)( ?파일[이은]?)? ?(?:미존재|존재하지 ?않(?:음|는다|아야 함)|존재 ?안 ?함)$/,
];
const PRESENT = [/^(.+?)( file)? exists$/i, /^(.+?)( ?파일[이은]?)? ?존재(?:함|한다)?$/];

/**
 * Reads `X exists`, `X file exists`, `X 존재`, `X 파일 존재` and their negations. Prose is left alone:
 * "No bug exists" must not pass for want of a file named "bug".
 */
export function parseExistence(criterion: string): Existence | undefined {
  const sentence = criterion.trim().replace(/[.。]$/, '');
  if (sentence.length > MAX_LENGTH) return undefined;
  for (const pattern of [...ABSENT, ...PRESENT]) {
    const [, subject, fileWord] = pattern.exec(sentence) ?? [];
    if (subject === undefined) continue;
    const negated = ABSENT.includes(pattern);
    const path = pathIn(subject.trim().replace(/^(?:the file|the|file) /i, ''), negated);
    if (path === undefined) return undefined;
    const isFile = fileWord !== undefined || /^(?:the )?file /i.test(subject);
    return { path, negated, kind: isFile ? 'file' : path.endsWith('/') ? 'folder' : 'any' };
  }
  return undefined;
}

function pathIn(subject: string, negated: boolean): string | undefined {
  const quoted = /^(?:`([^`]+)`|"([^"]+)"|'([^']+)')$/.exec(subject)?.slice(1).find(Boolean);
  const path = quoted ?? subject;
  // No file has the literal name of a glob, a variable or a home path, so its absence would always pass.
  if (/[*?{$]|^~/.test(path) && (negated || /[*?]/.test(path))) return undefined;
  // The same goes for code, such as `eval()` or `debug = true`.
  if (negated && /\w\(|[;=<>|]/.test(path)) return undefined;
  // Quotation marks may hold prose, so a name that must be absent is taken as written only in backticks.
  if (quoted && (!negated || subject.startsWith('`'))) return quoted;
  // A Korean particle or a comma would become part of the name, and then no such file exists.
  if (negated) return /^[^\s`"',]*[./][^\s`"',]*(?<![!-\-:-@]|\w[이가은는])$/.test(path) ? path : undefined;
  // One word, or up to three that end in a file's extension.
  return /^(?:[^\s`"]+|(?:[^\s`"]+ ){1,2}[^\s`"]+\.\w{1,8})$/.test(path) ? path : undefined;
}
