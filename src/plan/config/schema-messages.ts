import type { ErrorObject } from 'ajv';
import { nearestName } from '../../core/nearest.js';
import { cutMiddle } from '../../core/text.js';

export interface Fault {
  path: string[];
  error: ErrorObject;
  /** When the value is of no allowed sort: one error for each sort that is. */
  mismatches: ErrorObject[];
}

interface Schema {
  type?: string | string[];
  const?: unknown;
  enum?: unknown[];
  description?: string;
  properties?: Record<string, Schema>;
  minItems?: number;
  minProperties?: number;
}

type Explanation = [message: string, next: string];

const TYPE_WORDS: Readonly<Record<string, string>> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping',
};

export function schemaOf(error: ErrorObject): Schema {
  return (error.parentSchema ?? {}) as Schema;
}

export function wantsText({ mismatches }: Fault): boolean {
  return mismatches.some((error) => typesOf(error).includes('string'));
}

export function describeFault(fault: Fault, spelling: string | undefined): Explanation {
  const { path, error } = fault;
  const { properties = {}, description } = schemaOf(error);
  const name = nameOf(path);
  if (fault.mismatches.length > 0) return describeMismatch(fault, spelling);
  if (error.propertyName !== undefined) {
    return [
      `${quoted(error.propertyName)} is not a valid name in ${nameOf(path.slice(0, -1))}`,
      'Rename it.',
    ];
  }
  switch (error.keyword) {
    case 'additionalProperties': {
      const key = path.at(-1) ?? '';
      const keys = Object.keys(properties);
      const message = `unknown key ${quoted(key)}; did you mean "${nearestName(key, keys)}"?`;
      return [message, `The keys allowed here are ${keys.join(', ')}.`];
    }
    case 'required': {
      const key = String(error.params['missingProperty']);
      const others = (error.schema as string[]).filter(
        (each) => each !== key && !Object.hasOwn(error.data as object, each),
      );
      const message = `${name} needs the key "${key}"`;
      if (others.length > 0) return [`${message}, and also ${others.map(quoted).join(', ')}`, 'Add them.'];
      return [message, `Add it. ${properties[key]?.description ?? ''}`.trim()];
    }
    case 'minLength':
    case 'minItems':
    case 'minProperties':
      if (error.schema === 1) return [`${name} is empty`, 'Give it a value, or remove it.'];
      break;
    case 'pattern':
      if (error.schema === '\\S') return [`${name} is empty`, 'Give it a value.'];
      return [
        `${name} cannot be ${quoted(String(error.data))}`,
        description ?? `It must match ${String(error.schema)}`,
      ];
  }
  return [`${name} ${error.message}`, description ?? 'Change the value.'];
}

function describeMismatch(fault: Fault, spelling: string | undefined): Explanation {
  const { path, error, mismatches } = fault;
  const { data } = error;
  const name = nameOf(path);
  const values = mismatches.map(schemaOf).flatMap((schema) => schema.enum ?? schema.const ?? []);
  const types = mismatches.flatMap(typesOf);
  const forms = [...new Set([...values.map(String), ...types.map((type) => TYPE_WORDS[type] ?? type)])];
  const wanted = new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(forms);

  if (data === null) {
    const next = wantsText(fault)
      ? 'Give it a value. Quote text such as "", "null" or "#1".'
      : 'Give it a value.';
    return [`${name} is empty, and must be ${wanted}`, next];
  }
  if (spelling !== undefined && wantsText(fault)) {
    const message = `${name} must be text, but YAML reads ${spelling} as the ${typeof data} ${JSON.stringify(data)}`;
    return [message, `Quote it: "${spelling}".`];
  }
  const message = `${name} must be ${wanted}, not ${describeValue(data)}`;
  const words = values.filter((value) => typeof value === 'string');
  if (typeof data === 'string' && /^(-?[\d.]+|true|false)$/.test(data) && !types.includes('array')) {
    return [message, 'Write it without quotes.'];
  }
  if (typeof data === 'string' && words.length > 0) {
    return [`${message}; did you mean "${nearestName(data, words)}"?`, 'Change the value.'];
  }
  if (wantsText(fault)) return [message, 'Quote text that holds ": " or starts with { or [.'];
  if (types.includes('array')) return [message, 'Write it as [a, b], or start each item with "- ".'];
  const keys = mismatches.flatMap((mismatch) => Object.keys(schemaOf(mismatch).properties ?? {}));
  return [message, keys.length > 0 ? `The keys allowed here are ${keys.join(', ')}.` : 'Change the value.'];
}

function typesOf(error: ErrorObject): string[] {
  return error.keyword === 'type' ? [schemaOf(error).type ?? []].flat() : [];
}

function describeValue(value: unknown): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'a list' : 'a mapping';
  return typeof value === 'string' ? quoted(value) : JSON.stringify(value);
}

function quoted(text: string): string {
  return JSON.stringify(cutMiddle(text, 80));
}

/** Such as `cases[0].expect`. */
function nameOf(path: readonly string[]): string {
  const steps = path.map((step) => (/^\d+$/.test(step) ? `[${step}]` : `.${step}`));
  return steps.join('').replace(/^\./, '') || 'the file';
}
