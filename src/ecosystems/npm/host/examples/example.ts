import type { Subject } from '../../../../core/subject.js';
import { packageOf } from '../../read/files.js';
import { readmeWithExamples } from '../../read/readme.js';
import { scriptBlocks, type Block } from './blocks.js';
import { importsIn, type Import } from './imports.js';
import { parseExample, type Parsed } from './parse.js';
import { sourcesIn, usesIn, type Sources } from './variables.js';

/** A block of the README that uses the package, ready to run. */
export interface Example extends Block, Parsed {
  /** Its own imports, after those of earlier blocks that it leans on. */
  imports: Import[];
  sources: Sources;
  /** Whether it leans on earlier blocks, of which one may have added to the package, as a plugin does. */
  followsPlugin: boolean;
}

export interface Examples {
  /** The README's path. */
  path: string;
  runnable: Example[];
  skipped: { line: number; skipReason: string }[];
}

const MOST_EXAMPLES = 200;
const LONGEST_EXAMPLE = 20_000;
const IMPORT_FOR_EFFECT = /^(?:import |require\()['"]([^'"]+)(?<!\.css)['"]\)?;?$/gm;
const EXTENDING_CALL = /(?<![\w$.])([\w$]+)\.(use|extend|plugin|mixin|register|add|define)(?:[A-Z]\w*)?\(/g;

export function examplesOf(subject: Subject): Examples {
  const { name } = subject.release;
  const { path = 'README.md', text = '' } = readmeWithExamples(subject, name) ?? {};
  const examples: Examples = { path, runnable: [], skipped: [] };
  const earlier = new Map<string, Import>();
  let hadPlugin = false;
  for (const block of scriptBlocks(text)) {
    const skip = (skipReason: string): number => examples.skipped.push({ line: block.line, skipReason });
    if (examples.runnable.length >= MOST_EXAMPLES || block.code.length > LONGEST_EXAMPLE) {
      skip(`past the limit of ${MOST_EXAMPLES} examples, of ${LONGEST_EXAMPLE} characters each`);
      continue;
    }
    const parsed = parseExample(block.code);
    const own = importsIn((parsed ?? parseExample(importLines(block.code)))?.program, block.line);
    if (parsed === undefined) skip('not plain JavaScript');
    else {
      const [sources, uses] = [sourcesIn(parsed.program), usesIn(parsed.program)];
      // A name that a block gives a new meaning keeps that meaning for the reader of the next.
      for (const local of earlier.keys()) {
        if (own.some((each) => each.local === local) || isDeclared(parsed, local)) earlier.delete(local);
      }
      const leanedOn = [...earlier].filter(([local]) => uses.names.has(local) && !sources.has(local));
      const imports = [...leanedOn.map(([, each]) => each), ...own];
      const specifiers = [...imports.map(({ specifier }) => specifier), ...uses.specifiers];
      if (specifiers.some((each) => packageOf(each) === name))
        examples.runnable.push({
          ...block,
          ...parsed,
          imports,
          sources,
          followsPlugin: hadPlugin && leanedOn.length > 0,
        });
      else skip('a fragment that does not import the package');
    }
    for (const each of own) if (each.local !== undefined) earlier.set(each.local, each);
    hadPlugin ||= addsPlugin(block.code, earlier, name);
  }
  return examples;
}

function addsPlugin(code: string, imports: ReadonlyMap<string, Import>, name: string): boolean {
  const isOwn = (local = ''): boolean => packageOf(imports.get(local)?.specifier ?? '') === name;
  return (
    [...code.matchAll(IMPORT_FOR_EFFECT)].some(([, specifier = '']) => packageOf(specifier) !== name) ||
    [...code.matchAll(EXTENDING_CALL)].some(([, local]) => isOwn(local))
  );
}

/** A block that cannot be parsed may still have imports for later ones. The other lines are left empty. */
function importLines(code: string): string {
  return code.replaceAll(/^(?!import .*['"];?$|(const|let|var) .*require\(.*\);?$).*/gm, '');
}

function isDeclared({ program }: Parsed, name: string): boolean {
  return program.body.some(
    (statement) =>
      statement.type === 'VariableDeclaration' &&
      statement.declarations.some(({ id }) => id.type === 'Identifier' && id.name === name),
  );
}
