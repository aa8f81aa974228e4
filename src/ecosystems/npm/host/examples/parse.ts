import { type Comment, type Options, Parser, type Program } from 'acorn';

export interface Parsed {
  program: Program;
  comments: string[];
  /** Set when only the statements before a syntax error were read. */
  isCut: boolean;
}

const OPTIONS: Options = {
  ecmaVersion: 'latest',
  sourceType: 'script',
  allowImportExportEverywhere: true,
  allowAwaitOutsideFunction: true,
  allowReturnOutsideFunction: true,
  locations: true,
};
/** An ellipsis or a `<placeholder>`, which shows that a block was never meant to run. JSX looks the same. */
const PSEUDO_CODE = /\.\.\.(?![\w$[({])|…|<[\w/>]/;
const MOST_CUTS = 20;

/** Accepts a name that is declared twice, as in a block that shows both `import` and `require`. */
const LenientParser = Parser.extend(
  (Base) =>
    class extends Base {
      raiseRecoverable(): void {}
    },
);

/** Reads an example, or as much of it as comes before a slip such as a missing comma. */
export function parseExample(code: string): Parsed | undefined {
  const whole = tryParse(code);
  if (typeof whole !== 'number') return { ...whole, isCut: false };
  if (PSEUDO_CODE.test(code.replaceAll(/\/\/.*/g, ''))) return undefined;
  // A statement at the top level starts in the first column, after a line that ends the one before.
  const ends = [...code.slice(0, whole).matchAll(/(?<=[;)}'"]|\n)\n(?=[\w/])/g)].map(({ index }) => index);
  for (const end of ends.reverse().slice(0, MOST_CUTS)) {
    const start = tryParse(code.slice(0, end));
    if (typeof start !== 'number') return { ...start, isCut: true };
  }
  return undefined;
}

/** A number is the offset of the syntax error. */
function tryParse(code: string): Omit<Parsed, 'isCut'> | number {
  const comments: Comment[] = [];
  try {
    const program = LenientParser.parse(code, { ...OPTIONS, onComment: comments });
    return { program, comments: comments.map(({ value }) => value.trim()) };
  } catch (error) {
    return (error as { pos?: number }).pos ?? 0;
  }
}
