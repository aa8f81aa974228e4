import type { AnyNode, ImportDeclaration, Program, VariableDeclarator } from 'acorn';
import type { Way } from '../../read/exports.js';

/** One thing that an example takes from a module. */
export interface Import {
  way: Way;
  specifier: string;
  /** The exported name. Left out for the whole module. */
  name?: string;
  /** The variable that gets it. Left out for an import that is there for its effect. */
  local?: string;
  /** The README's line. */
  line: number;
}

type Binding = Pick<Import, 'name' | 'local'>;

/** The imports at the top level of an example that starts on the README's line `firstLine`. */
export function importsIn(program: Program | undefined, firstLine: number): Import[] {
  const lineOf = ({ loc }: AnyNode): number => firstLine + (loc?.start.line ?? 1) - 1;
  return (program?.body ?? []).flatMap((statement): Import[] => {
    if (statement.type === 'ImportDeclaration') {
      const module = { way: 'import', specifier: String(statement.source.value) } as const;
      return importedBy(statement).map((binding) => ({ ...module, ...binding, line: lineOf(statement) }));
    }
    if (statement.type !== 'VariableDeclaration') return [];
    return statement.declarations.flatMap((declarator) =>
      declaredBy(declarator).map((each) => ({ ...each, line: lineOf(declarator) })),
    );
  });
}

/** The module that an expression loads, if it is `require('x')` or `await import('x')`. */
export function moduleLoadedBy(node: AnyNode): Pick<Import, 'way' | 'specifier'> | undefined {
  const literal = (way: Way, source?: AnyNode): Pick<Import, 'way' | 'specifier'> | undefined =>
    source?.type === 'Literal' ? { way, specifier: String(source.value) } : undefined;
  if (node.type === 'AwaitExpression' && node.argument.type === 'ImportExpression')
    return literal('import', node.argument.source);
  const isRequire =
    node.type === 'CallExpression' && node.callee.type === 'Identifier' && node.callee.name === 'require';
  return isRequire ? literal('require', node.arguments[0]) : undefined;
}

function importedBy({ specifiers }: ImportDeclaration): Binding[] {
  if (specifiers.length === 0) return [{}];
  return specifiers.map((each) => {
    const local = each.local.name;
    if (each.type === 'ImportNamespaceSpecifier') return { local };
    if (each.type === 'ImportDefaultSpecifier') return { local, name: 'default' };
    const { imported } = each;
    return { local, name: imported.type === 'Identifier' ? imported.name : String(imported.value) };
  });
}

function declaredBy({ id, init }: VariableDeclarator): Omit<Import, 'line'>[] {
  if (!init) return [];
  if (init.type === 'MemberExpression' && !init.computed && init.property.type === 'Identifier') {
    const module = moduleLoadedBy(init.object);
    const local = id.type === 'Identifier' ? id.name : undefined;
    return module ? [{ ...module, name: init.property.name, local }] : [];
  }
  const module = moduleLoadedBy(init);
  if (module === undefined) return [];
  if (id.type === 'Identifier') return [{ ...module, local: id.name }];
  if (id.type !== 'ObjectPattern') return [];
  return id.properties.flatMap((each) =>
    each.type === 'Property' &&
    !each.computed &&
    each.key.type === 'Identifier' &&
    each.value.type === 'Identifier'
      ? { ...module, name: each.key.name, local: each.value.name }
      : [],
  );
}
