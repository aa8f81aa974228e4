import { InvalidArgumentError } from 'commander';

/** Collects a repeatable `NAME=VALUE` flag. */
export function namedValues<Value>(
  parse: (text: string) => Value,
): (argument: string, earlier?: Record<string, Value>) => Record<string, Value> {
  return (argument, earlier = {}) => {
    const at = argument.indexOf('=');
    if (at < 1) throw new InvalidArgumentError('Write a name, = and a value.');
    const name = argument.slice(0, at).trim();
    if (Object.hasOwn(earlier, name)) throw new InvalidArgumentError(`"${name}" is given twice.`);
    return { ...earlier, [name]: parse(argument.slice(at + 1)) };
  };
}

export function finiteNumber(text: string): number {
  const value = text.trim() === '' ? NaN : Number(text);
  if (!Number.isFinite(value)) throw new InvalidArgumentError('The value must be a number.');
  return value;
}
