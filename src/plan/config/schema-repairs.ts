import { isObject } from '../../core/json.js';
import { type Fault, schemaOf, wantsText } from './schema-messages.js';
import { type YamlFile } from './yaml-file.js';

/** Mends a fault that has only one reading, in place. Answers whether it did. */
export function repair(file: YamlFile, fault: Fault): boolean {
  const { path, error } = fault;
  const key = path.at(-1);
  if (key === undefined || fault.mismatches.length === 0) return false;
  const parent = path.slice(0, -1).reduce((value, step) => (value as never)[step], file.value) as object;

  if (error.data === null) {
    const harmless = isObject(parent) && (path.length === 1 || mayBeEmpty(fault));
    return harmless && Reflect.deleteProperty(parent, key);
  }
  // 42 and true read back as they were written; 1.10 and 007 do not.
  const spelling = file.spellingOf(path);
  return wantsText(fault) && spelling === JSON.stringify(error.data) && Reflect.set(parent, key, spelling);
}

/** `env:` with nothing below it means no more than leaving it out; an empty `stdout:` is a forgotten check. */
function mayBeEmpty({ mismatches }: Fault): boolean {
  return mismatches
    .map(schemaOf)
    .every(
      ({ type, minItems, minProperties }) =>
        (type === 'array' || type === 'object') && !minItems && !minProperties,
    );
}
