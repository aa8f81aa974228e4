import { createRequire } from 'node:module';
import type { Ajv, ErrorObject, Options } from 'ajv';
import { messageOf } from '../core/errors.js';
import { remembered } from '../core/remember.js';
import { compilePattern, withinPatternLimit } from './pattern.js';

/** Says how a value falls short of the schema; undefined when it meets it. */
export type SchemaCheck = (value: unknown) => string | undefined;

const require = createRequire(import.meta.url);
const KNOWN_DIALECT = /2020-12|2019-09|draft-0[67]/;
const lenient = new Map<string, Ajv>();
const compiled = new Map<string, SchemaCheck>();

/** Compiles a user's JSON Schema. It throws on a keyword or a format that would otherwise check nothing. */
export function compileSchema(schema: Record<string, unknown>): SchemaCheck {
  const key = JSON.stringify(schema);
  return remembered(compiled, key, () => compileAfresh(schema));
}

function compileAfresh({ $schema, ...schema }: Record<string, unknown>): SchemaCheck {
  // An asynchronous validator answers with a promise, which would read as a pass.
  if (schema['$async']) throw new Error('$async is not supported');
  let running: string | undefined;
  const watched = (source: string): { test(text: string): boolean; toString(): string } => {
    const pattern = compilePattern(source);
    return {
      test(text) {
        running = source;
        const found = pattern.test(text);
        running = undefined;
        return found;
      },
      toString: () => String(pattern),
    };
  };
  const validate = ajvFor($schema, {
    code: { regExp: Object.assign(watched, { code: 'watched' }) },
    strictTypes: false,
    strictTuples: false,
    allowMatchingProperties: true,
    ownProperties: true,
    logger: false,
  }).compile(schema);
  const culprit = (): string => (running === undefined ? 'the JSON Schema' : `the pattern /${running}/`);
  return (value) =>
    withinPatternLimit(() => validate(value), culprit) ? undefined : explain(validate.errors?.at(-1));
}

/** Each way in which a value breaks one of proofledger's own schemas. `key` is the nearest key to the fault. */
export function schemaFaults(schema: object, value: unknown): { reason: string; key: string }[] {
  const validate = ajvFor(undefined, { strict: false, allErrors: true, validateSchema: false }).compile(
    schema,
  );
  const errors = validate(value) ? [] : (validate.errors ?? []).filter(({ keyword }) => keyword !== 'if');
  return errors.map((error) => ({
    reason:
      explain(error) +
      (error.keyword === 'enum' ? `: ${(error.params['allowedValues'] as string[]).join(', ')}` : ''),
    key: error.instancePath.split('/').findLast((step) => !/^\d+$/.test(step)) ?? '',
  }));
}

/**
 * Why a schema that another program wrote does not compile. It may have keywords of its own, and one that names no
 * dialect passes if it is right in either of the two that are in use. One in a dialect unknown here always passes.
 */
export function foreignSchemaFault({ $schema, ...schema }: Record<string, unknown>): string | undefined {
  if ($schema !== undefined && !KNOWN_DIALECT.test(JSON.stringify($schema))) return undefined;
  const faultIn = (dialect: unknown): string | undefined => {
    // Ajv has rules of its own for `id` and `nullable`, which mean nothing in JSON Schema.
    const regExp = Object.assign((source: string) => compilePattern(source), { code: 'compilePattern' });
    const ajv =
      lenient.get(moduleFor(dialect)) ??
      ajvFor(dialect, { strict: false, logger: false, addUsedSchema: false, code: { regExp } }).removeKeyword(
        'id',
      );
    lenient.set(moduleFor(dialect), ajv);
    try {
      ajv.compile(schema);
      return undefined;
    } catch (error) {
      const reason = messageOf(error)
        .replace(/^schema is invalid: data/, '')
        .split(', data')[0];
      return reason?.startsWith('"nullable"') ? undefined : reason;
    }
  };
  const fault = faultIn($schema);
  return fault && ($schema !== undefined || faultIn('draft-07')) ? fault : undefined;
}

/** Each schema gets an instance of its own, so that two may share an `$id`. */
function ajvFor(dialect: unknown, options: Options): Ajv {
  const { default: Dialect } = require(moduleFor(dialect)) as { default: new (options: Options) => Ajv };
  const addFormats = require('ajv-formats') as (ajv: Ajv) => Ajv;
  return addFormats(new Dialect(options));
}

function moduleFor(dialect: unknown = '2020-12'): string {
  const named = typeof dialect === 'string' ? dialect : '';
  if (named.includes('2020-12')) return 'ajv/dist/2020.js';
  if (named.includes('2019-09')) return 'ajv/dist/2019.js';
  if (/draft-0[67]/.test(named)) return 'ajv';
  throw new Error('$schema must name draft-06, draft-07, 2019-09 or 2020-12');
}

function explain(error: ErrorObject | undefined): string {
  const extra: unknown = error?.params['additionalProperty'];
  const named = extra === undefined ? '' : ` (${JSON.stringify(extra)})`;
  return `${error?.instancePath || 'the value'} ${error?.message ?? 'is not valid'}${named}`;
}
