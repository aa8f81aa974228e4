import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compileFunction } from 'node:vm';
import { parse, type Options, type Program } from 'acorn';
import type { FileTree } from '../../../core/subject.js';
import { lineCounter, withoutBom } from '../../../core/text.js';
import type { Visit } from './reach.js';
import type { SyntaxFault } from './syntax.js';

/** A shipped file of JavaScript, parsed. */
export interface Script {
  source: string;
  program: Program;
  lineAt: (offset: number) => number;
  /** Where it has an import assertion, which the program shows as the attribute that replaced it. */
  assertionAt?: number;
}

export interface Unparsed extends Pick<Script, 'source' | 'lineAt'> {
  fault: SyntaxFault;
}

const LARGEST_SCRIPT_BYTES = 16 * 2 ** 20;
/** A bundle that Node never runs is not worth a whole parse, where V8 can vouch for its syntax much sooner. */
const LARGEST_UNUSED_BYTES = 2 ** 17;
const ASSERTION = /(?<=["'][ \t]*)assert(?=\s*\{\s*["']?type\b)/g;
const PARSE: Options = {
  ecmaVersion: 'latest',
  allowHashBang: true,
  allowReturnOutsideFunction: true,
  allowAwaitOutsideFunction: true,
};

/** Undefined when the file is too large to follow. */
export function readScript(
  tree: FileTree,
  { path, reach, isOffered }: Pick<Visit, 'path' | 'reach' | 'isOffered'>,
): Script | Unparsed | undefined {
  const size = tree.files.get(path)?.size ?? 0;
  const isLargeAndUnused = reach === 'maybe' && size > LARGEST_UNUSED_BYTES;
  if (size > LARGEST_SCRIPT_BYTES || (isLargeAndUnused && !isOffered)) return undefined;
  const source = withoutBom(readFileSync(join(tree.dir, path), 'utf8'));
  if (isLargeAndUnused && compiles(source)) return undefined;
  const text = { source, lineAt: lineCounter(source) };
  const parsed = parseEitherWay(source);
  if ('type' in parsed) return { ...text, program: parsed };
  const assertionAt = source.search(ASSERTION);
  const repaired = assertionAt === -1 ? parsed : parseEitherWay(source.replace(ASSERTION, 'with  '));
  return 'type' in repaired ? { ...text, program: repaired, assertionAt } : { ...text, fault: repaired };
}

/** As a module, or else as a script. Of two faults, the later one is in the format that the file is written in. */
function parseEitherWay(source: string): Program | SyntaxFault {
  const asModule = parseAs(source, 'module');
  if ('type' in asModule) return asModule;
  const asScript = parseAs(source, 'script');
  return 'type' in asScript || asScript.offset > asModule.offset ? asScript : asModule;
}

function parseAs(source: string, sourceType: Options['sourceType']): Program | SyntaxFault {
  try {
    return parse(source, { ...PARSE, sourceType });
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const offset = 'pos' in error ? Number(error.pos) : 0;
    return { reason: error.message.replace(/ \(\d+:\d+\)$/, ''), offset };
  }
}

/** Compiling runs none of the code. */
function compiles(source: string): boolean {
  try {
    compileFunction(source);
    return true;
  } catch {
    return false;
  }
}
