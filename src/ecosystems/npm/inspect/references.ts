import { posix } from 'node:path';
import type { AnyNode, CallExpression } from 'acorn';
import { ancestor } from 'acorn-walk';
import type { Way } from '../read/exports.js';
import type { Script } from './script.js';
import { isParameter, timingOf, type Timing } from './timing.js';

/** A place where a script names another file or a package in so many words. */
export interface Reference {
  specifier: string;
  /** `read` is a file that is opened by a path relative to the script. */
  how: Way | 'read';
  timing: Timing;
  line: number;
}

/** Bundlers rename the `require` that `createRequire` gives them. */
const REQUIRE = /^_{0,2}require(\$?\d+)?$/;
const READER = /^(readFile|readdir|createReadStream)(Sync)?\d*$/;

export function referencesIn({ program, source, lineAt }: Script): Reference[] {
  const references: Reference[] = [];
  const hasOwnRequire = /\bfunction require\(/.test(source);
  const isShadowed = (name: string, path: AnyNode[]): boolean =>
    (hasOwnRequire && name === 'require') || isParameter(name, path);
  const add = (
    how: Reference['how'],
    specifier: string | undefined,
    node: AnyNode,
    path: AnyNode[],
  ): void => {
    if (specifier)
      references.push({ specifier, how, timing: timingOf(path, source), line: lineAt(node.start) });
  };
  const addSource = (node: AnyNode & { source?: AnyNode | null }, _: unknown, path: AnyNode[]): void =>
    add('import', literalOf(node.source), node, path);
  ancestor(program, {
    ImportDeclaration: addSource,
    ImportExpression: addSource,
    ExportAllDeclaration: addSource,
    ExportNamedDeclaration: addSource,
    CallExpression(node, _, path: AnyNode[]) {
      const { callee, arguments: args } = node;
      if (callee.type === 'Identifier' && REQUIRE.test(callee.name) && !isShadowed(callee.name, path)) {
        add('require', literalOf(args[0]), node, path);
      } else if (READER.test(calledName(node))) {
        add('read', pathBesideScript(args[0]), node, path);
      }
    },
  });
  return references;
}

function literalOf(node: AnyNode | null | undefined): string | undefined {
  if (node?.type === 'Literal') return typeof node.value === 'string' ? node.value : undefined;
  const isPlain = node?.type === 'TemplateLiteral' && node.expressions.length === 0;
  return isPlain ? (node.quasis[0]?.value.cooked ?? undefined) : undefined;
}

/** The last name in `f()`, `a.f()` or a compiler's `(0, a.f)()`. */
function calledName({ callee }: Pick<CallExpression, 'callee'>): string {
  const called = callee.type === 'SequenceExpression' ? callee.expressions.at(-1) : callee;
  const name = called?.type === 'MemberExpression' ? called.property : called;
  return name?.type === 'Identifier' ? name.name : '';
}

/** Reads `join(__dirname, 'a')`, `__dirname + '/a'` and `new URL('./a', import.meta.url)`. */
function pathBesideScript(node: AnyNode | undefined): string | undefined {
  if (node?.type === 'BinaryExpression' && isOwnFolder(node.left)) return joinLiterals([node.right]);
  if (node?.type === 'CallExpression' && /^(join|resolve)\d*$/.test(calledName(node))) {
    return isOwnFolder(node.arguments[0]) ? joinLiterals(node.arguments.slice(1)) : undefined;
  }
  if (node?.type !== 'NewExpression' || calledName(node) !== 'URL') return undefined;
  return isImportMeta(node.arguments[1], 'url') ? joinLiterals(node.arguments.slice(0, 1)) : undefined;
}

function joinLiterals(nodes: readonly AnyNode[]): string | undefined {
  const parts = nodes.map(literalOf);
  return parts.every((part) => part !== undefined) ? posix.join('.', ...parts) : undefined;
}

function isOwnFolder(node: AnyNode | undefined): boolean {
  return (node?.type === 'Identifier' && node.name === '__dirname') || isImportMeta(node, 'dirname');
}

export function isImportMeta(node: AnyNode | undefined, name: string): boolean {
  if (node?.type !== 'MemberExpression' || node.object.type !== 'MetaProperty') return false;
  return node.property.type === 'Identifier' && node.property.name === name;
}
