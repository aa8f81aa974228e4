export { ProofError } from './core/errors.js';
export { pack, type PackAnswer, type PackOptions } from './verbs/pack.js';
export { lint, type LintOptions } from './verbs/lint.js';
export type { LintAnswer } from './report/terminal/lint.js';
