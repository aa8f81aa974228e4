// Runs in the sandbox. Lists the ways in which a consumer can use a module's declarations, each as one line of TypeScript.
import type { Symbol as Declared, Type } from 'typescript/sync';
import type { Call, Compiler } from './type-calls.cjs';
const { callsOf, literalsOf } = require('./type-calls.cjs') as import('./type-calls.cjs').TypeCalls;

export interface Use {
  kind: 'module' | 'type' | 'value' | 'member' | 'generic' | 'literal' | Call['kind'];
  /** Which of the modules that were asked for. */
  module: number;
  /** What is used, such as `Client.send`. */
  label: string;
  /** What sets it apart from other uses of the same kind and label, such as the number of arguments. */
  variant?: string;
  line: string;
  /** The index of the use that it builds on. */
  parent?: number;
  /** Where it is declared, so that a member which many types inherit is reported once. */
  origin?: string;
}

/** A point that a consumer has reached: the code so far, and an expression for what it has. */
interface Reached extends Pick<Use, 'module' | 'label' | 'parent' | 'origin'> {
  head: string;
  expression: string;
}

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const DEEPEST_NAMESPACE = 2;

function originOf({ declarations: [first] }: Declared): string | undefined {
  return first && `${first.path}:${first.index}`;
}

class UseList {
  readonly uses: Use[] = [];
  /** The listing of members and calls, which waits until every name is listed. */
  readonly pending: (() => void)[] = [];
  readonly #compiler: Compiler;
  readonly #calls = new Map<string | undefined, Call[][]>();

  constructor(compiler: Compiler) {
    this.#compiler = compiler;
  }

  addModule(module: number, specifier: string, symbol: Declared): void {
    const from = `from ${JSON.stringify(specifier)};`;
    const root = { module, label: '', head: '', expression: '' };
    const parent = this.#add(root, 'module', `import * as library ${from}`);
    const assigned = [...symbol.getExports().values()].find(({ name }) => name === 'export=');
    const exports = this.#compiler.checker.getExportsOfModule(symbol);
    const main = assigned ?? exports.find(({ name }) => name === 'default');
    const asDefault = {
      module,
      parent,
      label: 'default',
      head: `import library ${from}`,
      expression: 'library',
    };
    // What the namespace of an `export =` holds is among the exports already.
    if (main) this.#addExport(asDefault, main, assigned ? DEEPEST_NAMESPACE : 0);
    for (const each of exports.filter(
      ({ name }) => IDENTIFIER.test(name) && !/^(default|prototype)$/.test(name),
    )) {
      const { name } = each;
      this.#addExport(
        { module, parent, label: name, head: `import { ${name} } ${from}`, expression: name },
        each,
        0,
      );
    }
  }

  #add(
    { module, label, parent, origin }: Reached,
    kind: Use['kind'],
    line: string,
    variant?: string,
  ): number {
    return this.uses.push({ kind, module, label, variant, line, parent, origin }) - 1;
  }

  #addExport(reached: Reached, exported: Declared, depth: number): void {
    const {
      api: { SymbolFlags },
      checker,
    } = this.#compiler;
    const symbol = exported.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
    // What the compiler cannot resolve is imported as `any`, and has a name but nothing more.
    if (symbol.declarations.length === 0) {
      if (depth === 0) this.#add(reached, 'type', reached.head);
      return;
    }
    if (symbol.flags & SymbolFlags.Type) this.#addType(reached, symbol);
    // A value inside a namespace is listed as one of its members.
    if (symbol.flags & SymbolFlags.Value && IDENTIFIER.test(reached.expression))
      this.#addValue(reached, symbol);
    if (!(symbol.flags & SymbolFlags.Module) || depth >= DEEPEST_NAMESPACE) return;
    for (const inner of checker.getExportsOfModule(symbol).filter(({ name }) => IDENTIFIER.test(name))) {
      if (
        inner.flags & (SymbolFlags.Type | SymbolFlags.Module | SymbolFlags.Alias) &&
        !(inner.flags & SymbolFlags.EnumMember)
      )
        this.#addExport(into(reached, inner.name), inner, depth + 1);
    }
  }

  #addType(reached: Reached, symbol: Declared): void {
    const head = reached.head.replace('import', 'import type');
    const isImported = IDENTIFIER.test(reached.expression);
    const anys = this.#typeArgumentsOf(symbol);
    const typed = anys.length > 0 ? `${reached.expression}<${anys.join(', ')}>` : reached.expression;
    const aliased = `${head} type Used = ${typed};`;
    const origin = originOf(symbol);
    const parent = this.#add(reached, 'type', isImported ? head : aliased);
    const next = { ...reached, parent, origin };
    this.#add(next, 'generic', aliased, String(anys.length));
    this.pending.push(() => {
      const type = this.#compiler.checker.getDeclaredTypeOfSymbol(symbol);
      for (const literal of literalsOf(this.#compiler, type))
        this.#add(next, 'literal', `${head} const value: ${typed} = ${literal};`, literal);
      this.#addMembers(
        { ...next, head: `${head} declare const value: ${typed};`, expression: 'value' },
        type,
        true,
      );
    });
  }

  /** An `any` for each type parameter that has no default. */
  #typeArgumentsOf({ declarations }: Declared): string[] {
    type Generic = { typeParameters?: { defaultType?: unknown }[]; parameters?: unknown } | undefined;
    const node = declarations
      .map((each) => each.resolve() as Generic)
      .find((each) => each?.typeParameters && !each.parameters);
    return [...(node?.typeParameters ?? [])].filter(({ defaultType }) => !defaultType).map(() => 'any');
  }

  #addValue(reached: Reached, symbol: Declared): void {
    const { head, expression, label } = reached;
    const next = {
      ...reached,
      parent: this.#add(reached, 'value', `${head} ${expression};`),
      origin: originOf(symbol),
    };
    this.pending.push(() => {
      const type = this.#compiler.checker.getTypeOfSymbol(symbol);
      const [plainest] = this.#addCalls(next, () => type);
      this.#addMembers(next, type, true);
      const [signature, overload] = type.getCallSignatures();
      if (plainest === undefined || signature === undefined || overload !== undefined) return;
      const result = {
        ...next,
        label: `${label}()`,
        expression: `${expression}(${plainest.args.join(', ')})`,
      };
      this.#addMembers(result, signature.getReturnType(), false);
    });
  }

  #addMembers(reached: Reached, type: Type, withCalls: boolean): void {
    const { api, checker, membersOf } = this.#compiler;
    for (const member of membersOf(type)) {
      const next = { ...into(reached, member.name), origin: originOf(member) };
      const parent = this.#add(next, 'member', `${next.head} ${next.expression};`);
      // Users write an optional function, such as a hook, and it is the package that calls it.
      if (withCalls && !(member.flags & api.SymbolFlags.Optional))
        this.#addCalls({ ...next, parent }, () => checker.getTypeOfSymbol(member));
    }
  }

  /** Returns the calls that need no `new`. */
  #addCalls(reached: Reached, typeOf: () => Type): Call[] {
    const { origin, head, label, expression } = reached;
    const list = (type: Type): Call[][] =>
      [type.getCallSignatures(), type.getConstructSignatures()].map((signatures) =>
        signatures.flatMap((signature) => callsOf(this.#compiler, signature)),
      );
    const calls = (origin && this.#calls.get(origin)) || list(typeOf());
    this.#calls.set(origin, calls);
    for (const [index, prefix] of ['', 'new '].entries()) {
      for (const { kind, variant, args } of calls[index] ?? [])
        this.#add(
          { ...reached, label: prefix + label },
          kind,
          `${head} ${prefix}${expression}(${args.join(', ')});`,
          variant,
        );
    }
    return calls[0] ?? [];
  }
}

function into(reached: Reached, name: string): Reached {
  const access = IDENTIFIER.test(name) ? `.${name}` : `[${JSON.stringify(name)}]`;
  return { ...reached, label: `${reached.label}.${name}`, expression: reached.expression + access };
}

module.exports = { UseList, originOf };
export type TypeUses = { UseList: typeof UseList; originOf: typeof originOf };
