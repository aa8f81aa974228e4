import t from 'tap';
import { checkHostCoverage, npmPackage, proveRows } from '../../../support/packages.js';

const typed = (declarations, files = {}, fields = {}) =>
  npmPackage({ types: 'index.d.ts', ...fields }, { 'index.js': '', 'index.d.ts': declarations, ...files });
const A = 'export type A = 1;';

const rows = [
  [
    'type errors that settings or @types can cure',
    typed(
      `import { EventEmitter } from "node:events";
       import { Passed } from "./star";
       export const a: [Buffer, NodeJS.Timeout, HTMLElement, RequestInit, JSX.Element, Disposable, LeafletMap, Own];
       export class B extends EventEmitter {}
       export type C = [B["on"], typeof Symbol.observable, Passed, Array<1, 2>];`,
      { 'star.d.ts': 'export * from "node:stream";', 'globals.d.ts': 'interface Own {}' },
      { devDependencies: { '@types/leaflet': '1' } },
    ),
    [],
  ],
  [
    'names and members that are missing under any settings',
    typed(
      'import { B } from "./a";\nimport * as a from "./a";\nexport const b: [B, a.C, Gone, Buffer];\nexport { __helper };',
      { 'a.d.ts': A },
      { devDependencies: { '@types/node': '20' } },
    ),
    ['types-name-missing', 'types-name-missing', 'types-name-missing', 'types-name-missing?'],
  ],
  ['a property that is missing', typed('interface A {}\nexport type B = A["gone"];'), ['types-name-missing']],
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
