import t from 'tap';
import { checkHostCoverage, npmPackage, proveRows } from '../../../support/packages.js';

const typed = (declarations, files = {}, fields = {}) =>
  npmPackage({ types: 'index.d.ts', ...fields }, { 'index.js': '', 'index.d.ts': declarations, ...files });
const A = 'export type A = 1;';

const rows = [
  [
    'declarations with a type error',
    typed('export * from "./a"; export const b: Gone;', { 'a.d.ts': A }),
    [],
  ],
  ['types alone', npmPackage({ exports: { types: './a.d.ts' } }, { 'a.d.ts': A }), []],
  ['none shipped', npmPackage({ types: 'gone.d.ts' }), ['types-unresolved', 'types-unresolved']],
  ['ones that exports hides', typed(A, { 'lib.mjs': '' }, { exports: './lib.mjs' }), ['types-unresolved?']],
  [
    'imports that lead nowhere',
    typed('export * from "./gone";\nexport * from "@/alias";\nexport * from "undeclared";'),
    ['types-import-missing', 'types-import-missing', 'types-import-undeclared?'],
  ],
  [
    'an import for bundlers',
    typed('export * from "./a";', { 'a.d.ts': A }, { type: 'module' }),
    ['types-bundler-only?'],
  ],
  ['a file that is cut short', typed('export interface A {'), ['types-syntax']],
];

proveRows(t, 'host/types', rows);
checkHostCoverage(t, /^types-/, rows);
