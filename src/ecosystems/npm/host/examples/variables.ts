// What the variables of an example stand for. But for parameters, a name is one variable wherever it appears.
import type { AnyNode, Program } from 'acorn';
import { full, simple } from 'acorn-walk';
import { moduleLoadedBy, type Import } from './imports.js';

/** Each name that an example declares or assigns, with what it gets. */
export type Sources = Map<string, Source[]>;

interface Source {
  /** Null for a value that no expression gives. */
  value: AnyNode | null;
  scope: AnyNode;
}

export function sourcesIn(program: Program): Sources {
  const sources: Sources = new Map();
  const give = (
    target: AnyNode | null | undefined,
    value: AnyNode | null,
    scope: AnyNode = program,
  ): void => {
    for (const name of namesBoundBy(target))
      sources.set(name, [...(sources.get(name) ?? []), { value, scope }]);
  };
  full(program, (node) => {
    if (node.type === 'VariableDeclarator') {
      if (node.init) give(node.id, node.init);
      else for (const name of namesBoundBy(node.id)) sources.set(name, sources.get(name) ?? []);
    }
    if (node.type === 'AssignmentExpression') give(node.left, node.right);
    if (node.type === 'ForOfStatement' && node.left.type === 'VariableDeclaration')
      give(node.left.declarations[0]?.id, node.right);
    if (node.type === 'CatchClause') give(node.param, null);
    if (node.type === 'FunctionDeclaration' || node.type === 'ClassDeclaration') give(node.id, null);
    if ('params' in node) for (const param of node.params) give(param, null, node);
  });
  return sources;
}

/** Every name that an example reads, and every module that it loads in passing, as in `require('x')()`. */
export function usesIn(program: Program): { names: Set<string>; specifiers: string[] } {
  const uses = { names: new Set<string>(), specifiers: [] as string[] };
  full(program, (node) => {
    if (node.type === 'Identifier') uses.names.add(node.name);
    if (node.type === 'ImportExpression' && node.source.type === 'Literal')
      uses.specifiers.push(String(node.source.value));
    const module = moduleLoadedBy(node);
    if (module) uses.specifiers.push(module.specifier);
  });
  return uses;
}

/** The start of a chain such as `await a.b().c`, which is `a`. */
export function rootOf(node: AnyNode): AnyNode {
  if (moduleLoadedBy(node)) return node;
  if (node.type === 'MemberExpression') return rootOf(node.object);
  if (node.type === 'CallExpression' || node.type === 'NewExpression') return rootOf(node.callee);
  if (node.type === 'TaggedTemplateExpression') return rootOf(node.tag);
  if (node.type === 'AwaitExpression') return rootOf(node.argument);
  return node.type === 'ChainExpression' ? rootOf(node.expression) : node;
}

/** Whether a value can only have come from a module that `isWanted`, through members, calls and variables. */
export function comesFrom(
  node: AnyNode,
  isWanted: (specifier: string) => boolean,
  example: { imports: readonly Import[]; sources: Sources },
  visited = new Set<string>(),
): boolean {
  const root = rootOf(node);
  if (root.type !== 'Identifier') {
    const module = moduleLoadedBy(root);
    return module !== undefined && isWanted(module.specifier);
  }
  // A variable that is met again, as in `a = a.next()`, adds no other origin.
  if (visited.has(root.name)) return true;
  visited.add(root.name);
  const answers = [
    ...example.imports.filter(({ local }) => local === root.name).map(({ specifier }) => isWanted(specifier)),
    ...(example.sources.get(root.name) ?? [])
      .filter(({ scope }) => scope.start <= root.start && root.end <= scope.end)
      .map(({ value }) => value !== null && comesFrom(value, isWanted, example, visited)),
  ];
  return answers.length > 0 && answers.every(Boolean);
}

/** Whether a variable serves only to start chains that end in `.then(...)`, so that it gives nothing but promises. */
export function givesOnlyPromises(program: Program, name: string): boolean {
  const uses = new Set<AnyNode>();
  const chains = new Set<AnyNode>();
  simple(program, {
    Identifier: (node) => node.name === name && uses.add(node),
    CallExpression: ({ callee }) => nameOf(callee) === 'then' && chains.add(rootOf(callee)),
  });
  return uses.size > 0 && [...uses].every((use) => chains.has(use));
}

/** The last name in `a.b.c`, or the name of a variable. */
export function nameOf(node: AnyNode): string | undefined {
  if (node.type === 'MemberExpression' && !node.computed) return nameOf(node.property);
  return node.type === 'Identifier' ? node.name : undefined;
}

function namesBoundBy(pattern: AnyNode | null | undefined): string[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern.name];
    case 'ObjectPattern':
      return pattern.properties.flatMap(namesBoundBy);
    case 'ArrayPattern':
      return pattern.elements.flatMap(namesBoundBy);
    case 'Property':
      return namesBoundBy(pattern.value);
    case 'AssignmentPattern':
      return namesBoundBy(pattern.left);
    case 'RestElement':
      return namesBoundBy(pattern.argument);
    default:
      return [];
  }
}
