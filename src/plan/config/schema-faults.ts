import type { ErrorObject } from 'ajv';
import type { ProofError } from '../../core/errors.js';
import { groupBy } from '../../core/group.js';
import { parentsOf } from '../../core/walk.js';
import { describeFault, type Fault, schemaOf } from './schema-messages.js';
import { errorAt, type YamlFile } from './yaml-file.js';

/** These only say that other errors were found. */
const SUMMARIES = new Set(['anyOf', 'oneOf', 'if', 'propertyNames']);
/** These say that the value is of another sort altogether. */
const MISMATCHES = new Set(['type', 'enum', 'const']);

/** Boils a validator's errors down to one fault for each thing that the writer has to change. */
export function faultsOf(errors: readonly ErrorObject[]): Fault[] {
  const byPointer = groupBy(errors, ({ instancePath }) => instancePath);
  const parents = new Set([...byPointer.keys()].flatMap(parentsOf));
  return [...byPointer].flatMap(([pointer, found]) => faultsAt(pathOf(pointer), found, parents.has(pointer)));
}

/** A mistyped key goes first, since it also makes the right one go missing. */
export function explainFaults(file: YamlFile, faults: readonly Fault[]): ProofError {
  const rank = ({ error }: Fault): number => ({ additionalProperties: 0, required: 2 })[error.keyword] ?? 1;
  const first = faults.reduce((best, fault) =>
    (rank(fault) - rank(best) || file.lineOf(fault.path) - file.lineOf(best.path)) < 0 ? fault : best,
  );
  return errorAt(file, first.path, ...describeFault(first, file.spellingOf(first.path)));
}

/** Of several allowed forms, the one whose type fits is the one that was meant. */
function faultsAt(path: string[], errors: readonly ErrorObject[], hasFaultsInside: boolean): Fault[] {
  const direct = errors.filter(({ keyword }) => !SUMMARIES.has(keyword));
  const mismatches = direct.filter(({ keyword }) => MISMATCHES.has(keyword));
  const otherForms = new Set(mismatches.map(({ parentSchema }) => parentSchema));
  const specific = direct.filter((error) => !otherForms.has(error.parentSchema));
  if (specific.length > 0 || hasFaultsInside) {
    return specific
      .filter((error) => !isKeyOfAnotherForm(error, specific))
      .map((error) => ({ path: [...path, ...keyOf(error)], error, mismatches: [] }));
  }
  return (direct.length > 0 ? direct : errors).slice(0, 1).map((error) => ({ path, error, mismatches }));
}

function isKeyOfAnotherForm(error: ErrorObject, all: readonly ErrorObject[]): boolean {
  if (error.keyword !== 'additionalProperties' || all.length > 100) return false;
  const [key = ''] = keyOf(error);
  const knowsKey = (other: ErrorObject): boolean => Object.hasOwn(schemaOf(other).properties ?? {}, key);
  return all.some(knowsKey);
}

function keyOf({ params, propertyName }: ErrorObject): string[] {
  const key = (params['additionalProperty'] as string | undefined) ?? propertyName;
  return key === undefined ? [] : [key];
}

function pathOf(pointer: string): string[] {
  const steps = pointer.split('/').slice(1);
  return steps.map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
}
