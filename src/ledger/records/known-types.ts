import type { Schemas } from '../../core/generated/types.js';
import { validatorFor } from '../../core/validators.js';
import type { Entry } from '../entry.js';

const RUN_TYPES = ['plan', 'result', 'verdict', 'read-back', 'acceptance', 'blessing', 'judgement'] as const;
type KnownType = (typeof RUN_TYPES)[number] | 'genesis' | 'key' | 'merge' | 'withhold';

/** A record's predicate, if it is of this type and matches the type's schema. */
export function predicateOf<Type extends KnownType>(
  { type, predicate }: Pick<Entry, 'type' | 'predicate'>,
  wanted: Type,
): Schemas[Type] | undefined {
  return type === wanted && validatorFor(wanted)(predicate) ? predicate : undefined;
}

/** How a record of a run or of the judge departs from its schema. The ledger checks its own types, and keeps unknown ones. */
export function schemaFaultOf({ type, predicate }: Entry): string | undefined {
  const known = RUN_TYPES.find((name) => name === type);
  const validate = known && validatorFor(known);
  if (!validate || validate(predicate)) return undefined;
  const [error] = validate.errors ?? [];
  return `${error?.instancePath || 'it'} ${error?.message}`;
}
