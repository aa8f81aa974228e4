import { findingMaker, type Words } from '../../../../core/wording.js';

/** `what` is the specifier that was imported, and `from` the file in which the fault arose. */
interface Build {
  what: string;
  from?: string;
}

export const WORDING = {
  'bundle-failed': ({ what, from, error }: Build & { error: string }): Words => ({
    message: `A browser build of ${what} fails${from ? ` in ${from}` : ''}: ${error}.`,
    fix: 'Correct the files that bundlers pick ("browser", "module" and those conditions of "exports"). They must parse, and import only what ships or is declared.',
  }),
  'bundle-node-built-in': ({ what, from, name }: Build & { name: string }): Words => ({
    message: `A browser build of ${what} pulls in Node's ${name}${from ? `, through ${from}` : ''}.`,
    fix: 'Give browsers a file without it, by a "browser" condition that comes first in "exports". Where there is "exports", it overrides the "browser" field.',
  }),
  'bundle-node-global': ({ what, name }: Build & { name: string }): Words => ({
    message: `A browser build of ${what} throws as it loads: it uses Node's ${name}, which browsers lack.`,
    fix: `Test with \`typeof ${name}\` before you use it, or give browsers a file without it.`,
  }),
  'bundle-drops-css': ({ what, sheet }: Build & { sheet: string }): Words => ({
    message: `A production build that imports ${what} succeeds, but leaves out ${sheet}.`,
    fix: 'List the style sheets, and the files that import them, in "sideEffects", as in ["**/*.css"].',
  }),
  'bundle-export-missing': ({ what, names, path }: Build & { names: string; path: string }): Words => ({
    message: `A browser build of ${what} lacks ${names}, which Node gets from it. Bundlers pick ${path}.`,
    fix: 'Export the same names from both builds, or give each its own declarations in "exports".',
  }),
};

export const finding = findingMaker(WORDING);
