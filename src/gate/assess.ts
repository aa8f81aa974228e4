export { assess } from './v1/assess.js';
