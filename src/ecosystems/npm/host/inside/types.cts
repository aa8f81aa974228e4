// Runs in the sandbox. Asks the compiler about the installed release, and writes the answer to a file.
import type { InterfaceDeclaration } from 'typescript/ast';
import type { Program, Symbol as Declared, Type } from 'typescript/sync';
import type { Use } from './type-uses.cjs';
const { readFileSync, writeFileSync } = require('node:fs') as typeof import('node:fs');
const path = require('node:path') as typeof import('node:path');
const { UseList, originOf } = require('./type-uses.cjs') as import('./type-uses.cjs').TypeUses;

type Way = 'import' | 'require';
type Api = typeof import('typescript/sync');

/** Either the uses of some modules, or whether some lines of code compile. */
export type Question =
  { modules: { way: Way; specifier: string }[] } | { lines: { way: Way; line: string }[] };

export interface Listing {
  uses: Use[];
  /** Set when there were too many members to list. */
  isCut: boolean;
  /** Interfaces that extend a type which is not installed here, such as one of Node's, and so have unknown members. */
  open: string[];
}

/** For each line, its first error, or null. */
export type Errors = ({ code: number; text: string } | null)[];

const MOST_USES = 30_000;

const {
  question,
  library,
  program: compilerPath,
  ownFolder,
} = JSON.parse(readFileSync(0, 'utf8')) as {
  question: Question;
  /** The paths of the compiler's API, and of its native program. */
  library: string;
  program: string;
  ownFolder: string;
};

/** A program with a file for each line. The file's extension says whether it imports or requires. */
function compile(
  api: Api,
  lines: readonly { way: Way; line: string }[],
): { program: Program; files: string[] } {
  const files = lines.map(({ way, line }, index) => {
    const file = path.resolve(`use-${index}.${way === 'import' ? 'mts' : 'cts'}`);
    writeFileSync(file, line);
    return file;
  });
  // A bundler's rules are the most lenient, so what fails under them fails for every consumer.
  const options = {
    module: api.ModuleKind.Preserve,
    moduleResolution: api.ModuleResolutionKind.Bundler,
    customConditions: ['node'],
    types: [],
    strict: true,
    skipLibCheck: true,
    noEmit: true,
  };
  return { program: new api.API({ tsserverPath: compilerPath }).createProgram(files, options), files };
}

function isOwn(member: Declared): boolean {
  const origin = originOf(member)?.toLowerCase() ?? '';
  return origin.startsWith(ownFolder.toLowerCase()) && !origin.includes('node_modules/', ownFolder.length);
}

function list(api: Api, modules: readonly { way: Way; specifier: string }[]): Listing {
  const head = 'import * as library from ';
  const { program, files } = compile(
    api,
    modules.map(({ way, specifier }) => ({ way, line: head + JSON.stringify(specifier) })),
  );
  const { checker } = program.getProject();
  const open = new Set<string>();
  const isOpen = (type: Type): boolean => {
    if (type.isIntersectionType()) return type.getTypes().some(isOpen);
    const symbol = type.getSymbol();
    if (symbol === undefined || !(symbol.flags & api.SymbolFlags.Interface) || !isOwn(symbol)) return false;
    return symbol.declarations
      .flatMap((each) => [...((each.resolve() as InterfaceDeclaration).heritageClauses ?? [])])
      .flatMap(({ types }) => checker.getTypeAtLocation([...types]))
      .some((base) => base.isErrorType() || isOpen(base));
  };
  const known = new Map<Type, Declared[]>();
  const membersOf = (type: Type): Declared[] => {
    const isObject = type.isObjectType() || type.isIntersectionType();
    const members =
      known.get(type) ??
      (isObject ? type.getProperties() : []).filter(
        (each) => !/^(#|__[@#]|prototype$)/.test(each.name) && isOwn(each),
      );
    if (!known.has(type) && isObject && isOpen(type))
      open.add(type.getAliasSymbol()?.name ?? type.getSymbol()?.name ?? '');
    known.set(type, members);
    return members;
  };

  const useList = new UseList({ api, checker, membersOf });
  const listed = new Set<string>();
  for (const [index, { specifier }] of modules.entries()) {
    const symbol = checker.getSymbolAtPosition(files[index] as string, head.length + 1);
    if (symbol === undefined) continue;
    const { length } = useList.pending;
    useList.addModule(index, specifier, symbol);
    // The names may differ between `import` and `require`, but the members are listed for the first alone.
    if (listed.has(specifier)) useList.pending.length = length;
    listed.add(specifier);
  }
  for (const listMembers of useList.pending) if (useList.uses.length < MOST_USES) listMembers();
  return { uses: useList.uses, isCut: useList.uses.length >= MOST_USES, open: [...open] };
}

function check(api: Api, lines: readonly { way: Way; line: string }[]): Errors {
  const { program, files } = compile(api, lines);
  return files.map((file) => {
    const [first] = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return first ? { code: first.code, text: first.text } : null;
  });
}

const api = require(library) as Api;
const answer = 'modules' in question ? list(api, question.modules) : check(api, question.lines);
writeFileSync('answer.json', JSON.stringify(answer));
process.exit(0);
