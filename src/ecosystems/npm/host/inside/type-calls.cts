// Runs in the sandbox. Makes up the calls that a function's declaration allows, with as little in them as possible.
import type { Checker, Signature, Symbol as Declared, Type } from 'typescript/sync';

/** The compiler's view of one installed release. */
export interface Compiler {
  api: typeof import('typescript/sync');
  checker: Checker;
  /** The members of a type that the release declares itself, and does not inherit from elsewhere. */
  membersOf: (type: Type) => Declared[];
}

export interface Call {
  kind: 'count' | 'argument';
  variant: string;
  args: string[];
}

/** It fits any parameter, so a call fails only for what it sets out to try. */
const ANY = '0 as any';
const OPTIONS = /opt|config|setting|param|props|^args?$|^__\d/i;
const [MOST_PARAMETERS, MOST_LITERALS, MOST_REQUIRED] = [8, 100, 4];

/** The strings and numbers that a type names one by one. */
function literalsOf({ api }: Compiler, type: Type): string[] {
  return partsOf(type).flatMap((part) =>
    (part.isStringLiteralType() || part.isNumberLiteralType()) && !(part.flags & api.TypeFlags.EnumLiteral)
      ? JSON.stringify(part.value)
      : [],
  );
}

function partsOf(type: Type): readonly Type[] {
  return type.isUnionType() ? type.getTypes().slice(0, MOST_LITERALS) : [type];
}

/** A value of each literal and each primitive that a type allows. */
function samplesOf(compiler: Compiler, type: Type): string[] {
  const { String, Number, Null } = compiler.api.TypeFlags;
  const primitives = partsOf(type).flatMap((part) => {
    if (part.isBooleanLiteralType()) return JSON.stringify(part.value);
    if (part.flags & String) return '"text"';
    if (part.flags & Number) return '42';
    return part.flags & Null ? 'null' : [];
  });
  return [...literalsOf(compiler, type), ...primitives];
}

/** For a parameter that holds options: the least that it needs, and that with each other option. */
function optionsOf({ api, membersOf }: Compiler, type: Type): string[] {
  const members = membersOf(type.getNonNullableType());
  const required = members.filter(({ flags }) => !(flags & api.SymbolFlags.Optional));
  if (members.length === 0 || required.length > MOST_REQUIRED) return [];
  const others = members.filter((each) => !required.includes(each));
  return [required, ...others.map((other) => [...required, other])].map((given) => {
    const fields = given.map(({ name }) => `${/^\w+$/.test(name) ? name : JSON.stringify(name)}: ${ANY}`);
    return fields.length === 0 ? '{}' : `{ ${fields.sort().join(', ')} }`;
  });
}

/** The call with the fewest arguments comes first. */
function callsOf(compiler: Compiler, signature: Signature): Call[] {
  const parameters = signature.getParameters().slice(0, signature.hasRestParameter ? -1 : undefined);
  if (parameters.length > MOST_PARAMETERS) return [];
  const least = parameters.findLastIndex(isRequired) + 1;
  const anys = (length: number): string[] => Array.from({ length }, () => ANY);
  const counts = anys(parameters.length - least + 1).map((_, more) => least + more);
  return [
    ...counts.map((count): Call => ({ kind: 'count', variant: String(count), args: anys(count) })),
    ...parameters.flatMap((parameter, at) => {
      const type = compiler.checker.getTypeOfSymbol(parameter);
      const options = OPTIONS.test(parameter.name) ? optionsOf(compiler, type) : [];
      return [...samplesOf(compiler, type), ...options].map((sample): Call => ({
        kind: 'argument',
        variant: `${sample.replaceAll(`: ${ANY}`, '')} as argument ${at + 1}`,
        args: anys(Math.max(least, at + 1)).with(at, sample),
      }));
    }),
  ];
}

function isRequired({ valueDeclaration }: Declared): boolean {
  const node = valueDeclaration?.resolve() as { questionToken?: unknown; initializer?: unknown } | undefined;
  return !node?.questionToken && !node?.initializer;
}

module.exports = { callsOf, literalsOf };
export type TypeCalls = { callsOf: typeof callsOf; literalsOf: typeof literalsOf };
