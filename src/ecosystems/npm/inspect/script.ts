import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse, type Options, type Program } from 'acorn';
import type { FileTree } from '../../../core/subject.js';
import { withoutBom } from '../../../core/text.js';
import type { Visit } from './reach.js';

/** A shipped file of JavaScript, parsed. */
export interface Script {
  source: string;
  program: Program;
  lineAt: (offset: number) => number;
  /** Where it has an import assertion, which the program shows as the attribute that replaced it. */
  assertionAt?: number;
}

const LARGEST_SCRIPT_BYTES = 16 * 2 ** 20;
/** Code that Node may never run gives only warnings, which are not worth the parse of a whole bundle. */
const LARGEST_UNUSED_BYTES = 2 ** 17;
const ASSERTION = /(?<=["'][ \t]*)assert(?=\s*\{\s*["']?type\b)/g;
const PARSE: Options = {
  ecmaVersion: 'latest',
  allowHashBang: true,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
};

/** Undefined when the file is too large, or not plain JavaScript. */
export function readScript(tree: FileTree, { path, reach }: Visit): Script | undefined {
  if ((tree.files.get(path)?.size ?? 0) > (reach === 'maybe' ? LARGEST_UNUSED_BYTES : LARGEST_SCRIPT_BYTES))
    return undefined;
  const source = withoutBom(readFileSync(join(tree.dir, path), 'utf8'));
  const text = { source, lineAt: lineCounter(source) };
  const program = parseAs(source, 'module') ?? parseAs(source, 'script');
  if (program !== undefined) return { ...text, program };
  const assertionAt = source.search(ASSERTION);
  const repaired = assertionAt === -1 ? undefined : parseAs(source.replace(ASSERTION, 'with  '), 'module');
  return repaired && { ...text, program: repaired, assertionAt };
}

function parseAs(source: string, sourceType: Options['sourceType']): Program | undefined {
  try {
    return parse(source, { ...PARSE, sourceType });
  } catch {
    return undefined;
  }
}

/** Counts on from the last answer, since a walk asks mostly in order. */
function lineCounter(source: string): (offset: number) => number {
  let [at, line] = [0, 1];
  return (offset) => {
    for (; at > offset; at--) if (source[at - 1] === '\n') line--;
    for (; at < offset; at++) if (source[at] === '\n') line++;
    return line;
  };
}
