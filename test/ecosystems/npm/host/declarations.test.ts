import t from 'tap';
import { compareTypes } from '../../../../src/ecosystems/npm/host/declarations/compare.js';
import { installedPackage } from '../../../support/installed.js';
import { npmPackage } from '../../../support/packages.js';

async function compare(t, before, after) {
  const install = (text) => installedPackage(t, npmPackage({}, { 'index.js': '', 'index.d.ts': text }));
  const [previous, current] = [await install(before), await install(after)];
  const changes = await compareTypes(previous, current);
  return { ...changes, usedCompiler: 'typescript' in current.trialFolder.environment.tools };
}

const FROM = 'from "demo";';
/** Each row is a declaration, what becomes of it, and the line that then fails, if any does. */
const CHANGES = [
  ['export interface Gone { a: 1 }', '', `import type { Gone } ${FROM}`],
  ['export function gone(): void;', '', `import { gone } ${FROM} gone;`],
  ['export class Was {}', 'export interface Was {}', `import { Was } ${FROM} Was;`],
  [
    'export namespace Space { type A = 1; type B = 2 }',
    'export namespace Space { type A = 1 }',
    `import type { Space } ${FROM} type Used = Space.B;`,
  ],
  [
    'export type Box<T> = T[];',
    'export type Box<T, U> = [T, U];',
    `import type { Box } ${FROM} type Used = Box<any>;`,
  ],
  [
    'export interface Base { a?: 1; b: 1 } export interface Heir extends Base {}',
    'export interface Base { b: 1 } export interface Heir extends Base {}',
    `import type { Base } ${FROM} declare const value: Base; value.a;`,
  ],
  [
    'export enum Color { Red, Blue }',
    'export enum Color { Red, Green }',
    `import { Color } ${FROM} Color.Blue;`,
  ],
  [
    "export type Mode = 'a' | 'b';",
    "export type Mode = 'a' | 'c';",
    `import type { Mode } ${FROM} const value: Mode = "b";`,
  ],
  [
    'export function greet(name: string): void;',
    'export function greet(name: string, tone: string): void;',
    `import { greet } ${FROM} greet(0 as any);`,
  ],
  [
    'export class Pool { constructor(size?: number) }',
    'export class Pool { constructor(size: number) }',
    `import { Pool } ${FROM} new Pool();`,
  ],
  [
    'export class Client { send(a: 1): void }',
    'export class Client { send(a: 1, b: 1): void }',
    `import type { Client } ${FROM} declare const value: Client; value.send(0 as any);`,
  ],
  [
    'export function pad(width: string | number): void;',
    'export function pad(width: string): void;',
    `import { pad } ${FROM} pad(42);`,
  ],
  [
    'export function open(options: { url: string }): void;',
    'export function open(options: { url: string; key: string }): void;',
    `import { open } ${FROM} open({ url: 0 as any });`,
  ],
  [
    'export function make(): { a: 1; b: 1 };',
    'export function make(): { a: 1 };',
    `import { make } ${FROM} make().b;`,
  ],

  ['export class Secret { private a; protected b; #c; d: 1 }', 'export class Secret { private x; d: 1 }'],
  [
    'export const brand: unique symbol; export type Id = string & { [brand]: 1 };',
    'export type Id = string & { [brand]: 1 }; export const brand: unique symbol;',
  ],
  ["export function wide(a: 'x'): string | undefined;", 'export function wide(a: string, b?: 1): string;'],
  [
    'export function over(a: 1): void; export function over(a: 1, b: 1): void;',
    'export function over(...all: 1[]): void;',
  ],
  ['export interface Moved { length: number }', 'export type Moved = string;'],
  [
    'export interface Result { a: 1; hook?(a: 1): void }',
    'export interface Result { a: 1; b: 1; hook?(a: 1, b: 1): void }',
  ],
  [
    "import type { ListenOptions } from 'node:net'; export interface Listen extends ListenOptions { port?: 1 } export function listen(options: Listen): void;",
    "import type { ListenOptions } from 'node:net'; export interface Listen extends ListenOptions {} export function listen(options: Listen): void;",
  ],
  ['export type List<T> = T[];', 'export type List<T, U = 1> = T[];'],
  ['', 'export interface Fresh {} export function fresh(): void;'],
];

t.test('a break is a line that compiled before, and does not now', async (t) => {
  const [before, after] = [0, 1].map((side) => CHANGES.map((row) => row[side]).join('\n'));
  const { breaks, added, untested } = await compare(t, before, after);
  t.strictSame(breaks.map(({ usage }) => usage).sort(), CHANGES.flatMap(([, , line]) => line ?? []).sort());
  t.hasStrict(
    breaks.find(({ name }) => name === 'greet'),
    {
      kind: 'types',
      what: 'The declaration of `greet` of demo no longer allows a call with 1 argument',
      detail: 'TS2554: Expected 2 arguments, but got 1.',
    },
  );
  t.strictSame({ added, untested }, { added: ['the type `Fresh` of demo'], untested: [] });
});

t.test('`export =`', async (t) => {
  const declared = (parameters, types) =>
    `declare function demo(${parameters}): void; declare namespace demo { ${types} } export = demo;`;
  const { breaks } = await compare(t, declared('', 'type A = 1; type B = 1'), declared('a: 1', 'type A = 1'));
  t.strictSame(
    breaks.map(({ usage }) => usage),
    [`import type { B } ${FROM}`, `import library ${FROM} library();`],
  );
});

t.test('declarations that no longer ship are one break', async (t) => {
  const { breaks } = await compare(t, 'export type A = 1; export type B = 1;', undefined);
  t.strictSame(
    breaks.map(({ what }) => what),
    ['TypeScript finds no declarations for demo any more'],
  );
});

t.test('the compiler is spared when only comments changed, or there were no declarations', async (t) => {
  const nothing = { breaks: [], added: [], untested: [], usedCompiler: false };
  t.strictSame(await compare(t, '/** One. */\nexport type A = 1;', 'export type A = 1;'), nothing);
  t.strictSame(await compare(t, undefined, 'export type A = 1;'), nothing);
});

t.test('a class that becomes a type is a break only if the code had that class', async (t) => {
  const install = (text) =>
    installedPackage(t, npmPackage({}, { 'index.js': 'exports.Real = class {};', 'index.d.ts': text }));
  const previous = await install('export class Real {} export class Phantom {}');
  const { breaks } = await compareTypes(
    previous,
    await install('export interface Real {} export interface Phantom {}'),
  );
  t.strictSame(
    breaks.filter(({ doubt }) => !doubt).map(({ name }) => name),
    ['Real'],
  );
});
