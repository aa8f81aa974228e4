import { isObject } from '../../core/json.js';

const SAMPLES = new Map<unknown, unknown>([
  ['string', 'example'],
  ['number', 1],
  ['integer', 1],
  ['boolean', false],
  ['array', []],
]);

/** A plausible value for each property that a JSON Schema requires. */
export function sampleOf(schema: unknown): Record<string, unknown> {
  if (!isObject(schema) || !Array.isArray(schema['required'])) return {};
  const properties = isObject(schema['properties']) ? schema['properties'] : {};
  return Object.fromEntries(schema['required'].map(String).map((name) => [name, valueFor(properties[name])]));
}

function valueFor(schema: unknown): unknown {
  if (!isObject(schema)) return SAMPLES.get('string');
  const firstOf = (key: string): unknown => [schema[key]].flat()[0];
  const offered =
    schema['const'] ?? schema['default'] ?? firstOf('examples') ?? firstOf('enum') ?? schema['minimum'];
  const type = firstOf('type');
  if (type === undefined) return offered ?? valueFor(firstOf('anyOf') ?? firstOf('oneOf'));
  return offered ?? SAMPLES.get(type) ?? sampleOf(schema);
}
