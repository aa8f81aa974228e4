// Runs in the sandbox, and in a bundle, so it needs nothing of Node. It describes what a module exports.

/** A `component` is an object that a UI framework takes in place of a function. */
export type ValueType = 'function' | 'class' | 'component' | 'object' | 'primitive';

export interface Shape {
  type: ValueType;
  /** The names that it offers. Of these, only `default` has members of its own listed. */
  members?: [string, Shape][];
  /** The names that can be read from it besides, such as inherited getters. */
  others?: string[];
  /** It answers to any name, as a proxy may. */
  isOpen?: boolean;
  /** It was made by a class, so its fields are its private state. */
  isInstance?: boolean;
}

const BUILT_IN = /^(?:__esModule|module\.exports|constructor|prototype|caller|arguments|length|name|super_)$/;
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$]*$/u;
const MOST_NAMES = 20_000;

function read(holder: object, name: string): unknown {
  try {
    return (holder as Record<string, unknown>)[name];
  } catch {
    return undefined;
  }
}

function typeOf(value: unknown): ValueType {
  if (typeof value === 'function')
    return /^class\b/.test(Function.prototype.toString.call(value)) ? 'class' : 'function';
  if (typeof value !== 'object' || value === null) return 'primitive';
  return Object.hasOwn(value, '$$typeof') ? 'component' : 'object';
}

/** The object and its prototypes, short of the built-in ones. */
function chainOf(value: object | null): object[] {
  const isBuiltIn = value === null || value === Object.prototype || value === Function.prototype;
  return isBuiltIn ? [] : [value, ...chainOf(Object.getPrototypeOf(value) as object | null)];
}

function shapeOf(value: unknown, isDefault = false): Shape {
  const type = typeOf(value);
  if (type === 'primitive' || type === 'component' || Array.isArray(value)) return { type };
  const holder = value as object;
  const chain = chainOf(holder);
  const [offered, others] = [new Set(Object.keys(holder)), new Set<string>()];
  for (const link of chain) {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(link))) {
      (typeof property.value === 'function' && !BUILT_IN.test(name) ? offered : others).add(name);
    }
  }
  const names = [...offered].filter((name) => IDENTIFIER.test(name) && name !== '__esModule');
  if (names.length > MOST_NAMES) return { type, isOpen: true };
  return {
    type,
    members: names.flatMap((name): [string, Shape][] => {
      const member = read(holder, name);
      if (member === undefined) return [];
      return [[name, name === 'default' && !isDefault ? shapeOf(member, true) : { type: typeOf(member) }]];
    }),
    others: [...others].filter((name) => !offered.has(name)),
    isOpen: read(holder, 'noReleaseExportsThisName') !== undefined,
    isInstance: type === 'object' && chain.length > 1,
  };
}

module.exports = { shapeOf };
export type Describer = { shapeOf: typeof shapeOf };
