export { ProofError } from './core/errors.js';
