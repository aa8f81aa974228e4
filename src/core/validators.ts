import { createRequire } from 'node:module';
import type { ErrorObject } from 'ajv';
import type { Schemas } from './generated/types.js';

export interface Validator<T> {
  (value: unknown): value is T;
  /** Every error of the last call, each with the schema and the data that it concerns. */
  errors?: ErrorObject[] | null;
}

const require = createRequire(import.meta.url);

/** The validator that the build compiled from `schemas/NAME.schema.json`. */
export function validatorFor<Name extends keyof Schemas>(name: Name): Validator<Schemas[Name]> {
  return require(`./generated/${name}.cjs`) as Validator<Schemas[Name]>;
}
