export { ProofError } from './core/errors.js';
export { pack, type PackAnswer, type PackOptions } from './verbs/pack.js';
