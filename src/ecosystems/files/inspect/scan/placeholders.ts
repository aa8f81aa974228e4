const MARKED = /example|placeholder|redacted|changeme|dummy|your[\W_a-z]|x{5}|0{8}|\*{3}|\.{3}|…/i;
const VARIABLE = /^[$%<[{(]|\$[{(]|\{\{|#\{|[>\]}]$/;

/** Whether a value says of itself that it stands for another: `<token>`, `${TOKEN}`, `xxxxxxxx`. */
export function isPlaceholder(value: string): boolean {
  return value === '' || MARKED.test(value) || VARIABLE.test(value);
}

/** Whether a value was typed rather than generated: it counts, or repeats itself, or has few distinct characters. */
export function looksTyped(value: string): boolean {
  return /abcde|12345|(.{1,8})\1{3}/i.test(value) || new Set(value).size < Math.min(8, value.length / 2);
}
