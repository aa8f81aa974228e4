import {
  Composer,
  type CST,
  type Document,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  visit,
  type YAMLError,
} from 'yaml';
import { LIMITS } from '../../core/limits.js';
import { cutMiddle } from '../../core/text.js';
import { type CutValue, errorAtLine } from './yaml-file.js';

/** The text being read, as a place for errors. */
export interface Source {
  lineAt(offset: number): number;
  refuse(offset: number, message: string, next: string): never;
}

export const TOO_DEEP = [`the nesting is deeper than the limit of ${LIMITS.nesting}`, 'Flatten it.'] as const;

/** It looks like a space, and comes along with text that is copied from a web page. */
export const NO_BREAK_SPACE = [
  'this line has a no-break space',
  'Type an ordinary space in its place.',
] as const;

const QUOTE = 'Put the value in quotes, or in a block that starts with |.';

/** The syntax tree of a text's one document. */
export function parseSyntax(
  text: string,
  shownAs: string,
): { root: ParsedNode | null; source: Source; cutValues: CutValue[] } {
  const lines = new LineCounter();
  lines.addNewLine(0);
  const source: Source = {
    lineAt: (offset) => lines.linePos(offset).line,
    refuse(offset, message, next) {
      throw errorAtLine(shownAs, source.lineAt(offset), message, next);
    },
  };
  const [document, second] = compose(tokensOf(text, lines, source), text.length);

  const fault = document?.errors[0] ?? document?.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (fault) source.refuse(fault.pos[0], ...explain(fault, text));
  if (second) {
    const next = 'Remove the --- line, or move the rest to its own file.';
    source.refuse(second.range[0], 'a second YAML document starts here', next);
  }
  const root = document?.contents ?? null;
  return { root, source, cutValues: cutValuesIn(root, text, source) };
}

/** People put a space after the # of a comment, and none in text such as `#1` or `#fff`. */
function cutValuesIn(root: ParsedNode | null, text: string, source: Source): CutValue[] {
  const cutValues: CutValue[] = [];
  const comment = /[ \t]+(#\S.*)/y;
  visit(root, {
    Scalar(_key, { type, range, source: kept }) {
      if (type !== 'PLAIN' || !range || !kept) return;
      comment.lastIndex = range[1];
      const lost = comment.exec(text)?.[1];
      if (lost)
        cutValues.push({
          line: source.lineAt(range[1]),
          kept: cutMiddle(kept, 80),
          lost: cutMiddle(lost, 80),
        });
    },
  });
  return cutValues;
}

/** The first two documents. */
function compose(tokens: Iterable<CST.Token>, length: number): (Document.Parsed | undefined)[] {
  // The composer makes an Error of every fault, and a stack trace for each would fill the heap.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    // Its own check of doubled keys is quadratic, and does not name the key.
    const [first, second] = new Composer({ uniqueKeys: false }).compose(tokens, true, length);
    return [first, second];
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** The limits apply here, because the composer recurses and a deep text would take the process down with it. */
function* tokensOf(text: string, lines: LineCounter, source: Source): Generator<CST.Token> {
  const parser = new Parser(lines.addNewLine);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    for (const token of parser.next(lexeme)) {
      yield token;
      // Only the first error is shown, and each further one costs memory.
      if (token.type === 'error') return;
    }
    // The stack also holds the document and the scalar being read.
    if (parser.stack.length > LIMITS.nesting + 2) source.refuse(parser.offset, ...TOO_DEEP);
    if (++count > LIMITS.yamlTokens) {
      source.refuse(
        parser.offset,
        `the file is past the limit of ${LIMITS.yamlTokens} YAML tokens`,
        'Split it.',
      );
    }
  }
  yield* parser.end();
}

function explain({ code, message, pos }: YAMLError, text: string): [message: string, next: string] {
  const line = text.slice(text.lastIndexOf('\n', pos[0] - 1) + 1).split('\n', 1)[0] ?? '';
  if (code === 'TAB_AS_INDENT' || /^ *\t/.test(line))
    return ['a tab indents this line', 'Indent with spaces.'];
  if (line.includes('\u00a0')) return [...NO_BREAK_SPACE];
  if (line.startsWith('```'))
    return ['this line is a Markdown code fence', 'Remove it, and the one that closes it.'];
  switch (code) {
    case 'TAG_RESOLVE_FAILED':
      return ['YAML reads a value that starts with ! as a tag', QUOTE];
    case 'BLOCK_AS_IMPLICIT_KEY':
      return ['a value holds ": ", which YAML reads as another key', `${QUOTE} Or check the indentation.`];
    case 'BAD_DQ_ESCAPE':
      return [`not valid YAML: ${message}`, 'Use single quotes, in which a backslash is only a backslash.'];
    default:
      return [
        `not valid YAML: ${cutMiddle(message, 200)}`,
        'Check the indentation, quotes and brackets here and just above.',
      ];
  }
}
