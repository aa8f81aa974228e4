// Compares two JSON Schemas of a tool, by what a caller sends and reads.
import { isDeepStrictEqual } from 'node:util';
import { isObject, textsIn } from '../../../core/json.js';
import { remembered } from '../../../core/remember.js';

type Schema = Record<string, unknown>;

export interface SchemaChange {
  /** The path of an argument or a field, such as `filter.tags[]`. */
  field: string;
  change: 'required' | 'narrowed' | 'refused' | 'ignored' | 'gone' | 'added';
  /** With `narrowed`: a value that was accepted, and is not now. */
  example?: unknown;
}

const DEEPEST = 6;
const SAMPLES: Readonly<Record<string, unknown>> = {
  string: 'example',
  integer: 1,
  number: 1.5,
  boolean: true,
  array: [],
  object: {},
  null: null,
};

/** What a call could send before, and cannot now. */
export function argumentChanges(before: unknown, after: unknown): SchemaChange[] {
  return walk(before, after, (was, is, field) => {
    const example = field === '' ? [] : refusedValues(was, is).slice(0, 1);
    if (example.length > 0) return [{ field, change: 'narrowed', example: example[0] }];
    const [had, has] = [propertiesOf(was), propertiesOf(is)];
    const isClosed = is.every(
      (each) => each.additionalProperties === false || !typesOf(each).includes('object'),
    );
    const at = (name: string, change: SchemaChange['change']): SchemaChange => ({
      field: below(field, name),
      change,
    });
    return [
      ...requiredOf(is)
        .filter((name) => !requiredOf(was).includes(name))
        .map((name) => at(name, 'required')),
      ...[...had.keys()]
        .filter((name) => !has.has(name))
        .map((name) => at(name, isClosed ? 'refused' : 'ignored')),
      ...[...has.keys()]
        .filter((name) => !had.has(name) && !requiredOf(is).includes(name))
        .map((name) => at(name, 'added')),
    ];
  });
}

/** The fields of a result that are gone, or new. */
export function outputChanges(before: unknown, after: unknown): SchemaChange[] {
  return walk(before, after, (was, is, field) => {
    const only = (one: Schema[], other: Schema[], change: SchemaChange['change']): SchemaChange[] =>
      [...propertiesOf(one).keys()]
        .filter((name) => !propertiesOf(other).has(name))
        .map((name) => ({ field: below(field, name), change }));
    return [...only(was, is, 'gone'), ...only(is, was, 'added')];
  });
}

/** Visits each place that both schemas describe, with the alternatives that each allows there. */
function walk(
  before: unknown,
  after: unknown,
  visit: (was: Schema[], is: Schema[], field: string) => SchemaChange[],
): SchemaChange[] {
  function step(one: unknown, other: unknown, field: string, depth: number): SchemaChange[] {
    const [was, is] = [alternativesOf(one, before), alternativesOf(other, after)];
    const here = visit(was, is, field);
    if (depth === DEEPEST || here.some(({ change }) => change === 'narrowed')) return here;
    const [had, has] = [propertiesOf(was), propertiesOf(is)];
    const [items, itemsNow] = [was, is].map((list) =>
      list.flatMap((each) => (isObject(each.items) ? [each.items] : [])),
    );
    return [
      ...here,
      ...[...had].flatMap(([name, anyOf]) =>
        has.has(name) ? step({ anyOf }, { anyOf: has.get(name) }, below(field, name), depth + 1) : [],
      ),
      ...(items?.length && itemsNow?.length
        ? step({ anyOf: items }, { anyOf: itemsNow }, `${field}[]`, depth + 1)
        : []),
    ];
  }
  return step(before, after, '', 0);
}

/** A schema as a list of plain ones, of which a value has to fit one: references followed, `allOf` merged. */
function alternativesOf(schema: unknown, root: unknown, depth = 0): Schema[] {
  if (!isObject(schema) || depth > DEEPEST) return [{}];
  const { $ref, anyOf, oneOf, allOf, ...own } = schema;
  const target =
    typeof $ref === 'string' && $ref.startsWith('#')
      ? [
          $ref
            .split('/')
            .slice(1)
            .reduce((at, key) => (isObject(at) ? at[key] : undefined), root),
        ]
      : [];
  const choices = anyOf ?? oneOf;
  const parts = [...target, ...(Array.isArray(allOf) ? (allOf as unknown[]) : [])].map((part) =>
    alternativesOf(part, root, depth + 1),
  );
  if (Array.isArray(choices) && choices.length > 0)
    parts.push(choices.flatMap((choice) => alternativesOf(choice, root, depth + 1)));
  return parts.reduce(
    (merged, part) => merged.flatMap((one) => part.map((other) => merge(one, other))).slice(0, 200),
    [own],
  );
}

function merge(one: Schema, other: Schema): Schema {
  const properties = { ...(one.properties as object), ...(other.properties as object) };
  return { ...other, ...one, properties, required: [...textsIn(one.required), ...textsIn(other.required)] };
}

function propertiesOf(alternatives: readonly Schema[]): Map<string, unknown[]> {
  const all = new Map<string, unknown[]>();
  for (const [name, schema] of alternatives.flatMap(({ properties }) =>
    Object.entries(isObject(properties) ? properties : {}),
  ))
    remembered(all, name, () => []).push(schema);
  return all;
}

function requiredOf(alternatives: readonly Schema[]): string[] {
  const [first = [], ...rest] = alternatives
    .filter((each) => typesOf(each).includes('object'))
    .map(({ required }) => textsIn(required));
  return first.filter((name) => rest.every((names) => names.includes(name)));
}

function typesOf({ type }: Schema): string[] {
  return type === undefined ? Object.keys(SAMPLES) : textsIn(type);
}

function below(field: string, name: string): string {
  return field === '' ? name : `${field}.${name}`;
}

/** Values that the old schema takes and the new one does not: its constants, a sample of each type, and each bound. */
function refusedValues(was: readonly Schema[], is: readonly Schema[]): unknown[] {
  const near = (key: string): number[] =>
    [...was, ...is].flatMap((schema) =>
      typeof schema[key] === 'number' ? [0, -1, 1].map((step) => (schema[key] as number) + step) : [],
    );
  const sizes = (...keys: string[]): number[] =>
    keys.flatMap(near).filter((size) => size >= 0 && size < 100_000);
  const candidates = [
    ...was.flatMap(constantsOf).flat(),
    ...Object.values(SAMPLES),
    false,
    ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum']
      .flatMap(near)
      .filter((value) => Math.abs(value) < 2 ** 52),
    ...sizes('minLength', 'maxLength').map((size) => 'x'.repeat(size)),
    ...sizes('minItems', 'maxItems').map((size) => Array.from({ length: size }, () => '…')),
  ];
  // A pattern or a format is not run, so a made-up text is not known to have been accepted.
  const takes = (schema: Schema, value: unknown): boolean =>
    accepts(schema, value) &&
    !(
      typeof value === 'string' &&
      (schema.pattern ?? schema.format) &&
      is.some((each) => typesOf(each).includes('string'))
    );
  return candidates.filter(
    (value) => was.some((schema) => takes(schema, value)) && !is.some((schema) => accepts(schema, value)),
  );
}

function constantsOf(schema: Schema): unknown[][] {
  if ('const' in schema) return [[schema.const]];
  return Array.isArray(schema.enum) ? [schema.enum] : [];
}

function accepts(schema: Schema, value: unknown): boolean {
  const type = value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
  const hasType =
    typesOf(schema).includes(type) || (Number.isInteger(value) && typesOf(schema).includes('integer'));
  const within = (amount: number, low: string, high: string): boolean =>
    !(amount < Number(schema[low]) || amount > Number(schema[high]));
  if (!hasType || !constantsOf(schema).every((list) => list.some((each) => isDeepStrictEqual(each, value))))
    return false;
  if (typeof value === 'string') return within(value.length, 'minLength', 'maxLength');
  if (Array.isArray(value)) return within(value.length, 'minItems', 'maxItems');
  if (typeof value !== 'number') return true;
  return (
    within(value, 'minimum', 'maximum') &&
    !(value <= Number(schema.exclusiveMinimum) || value >= Number(schema.exclusiveMaximum))
  );
}
