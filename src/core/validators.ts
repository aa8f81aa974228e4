import { createRequire } from 'node:module';
import type { ErrorObject } from 'ajv';
import type { Schemas } from './generated/types.js';

export interface Validator<T> {
  (value: unknown): value is T;
  /** Every error of the last call, each with the schema and the data that it concerns. */
  errors?: ErrorObject[] | null;
}

const require = createRequire(import.meta.url);
// Asked for with each record that is read, and `require` is slow even for what it has cached.
const loaded: Partial<Record<keyof Schemas, unknown>> = {};

/** The validator that the build compiled from `schemas/NAME.schema.json`. */
export function validatorFor<Name extends keyof Schemas>(name: Name): Validator<Schemas[Name]> {
  return (loaded[name] ??= require(`./generated/${name}.cjs`) as unknown) as Validator<Schemas[Name]>;
}
