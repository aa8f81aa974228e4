import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import globals from 'globals';
import { HarnessError } from '../../../../core/errors.js';
import type { HostSpec } from '../../../../core/generated/types.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import type { Request } from '../../host/compare/shapes.js';
import type { Problem } from '../../host/inside/bundlers.cjs';
import type { Shape } from '../../host/inside/shape.cjs';
import { installPinned } from '../../host/pinned.js';
import type { Failure } from '../../host/probe/failure.js';
import { placeScripts, splitReports } from '../../host/probe/inside.js';

/** What came of bundling one request, and of running the bundle. */
export interface Built {
  problems: BuildProblem[];
  droppedStyles?: string[];
  shape?: Shape;
  /** What the bundle threw. */
  failure?: Failure;
}

export interface BuildProblem extends Problem {
  /** The specifier that did not resolve. */
  unresolved?: string;
  isBuiltIn: boolean;
}

const SCRIPTS = ['bundle.cjs', 'bundlers.cjs', 'shape.cjs'];
const BUILD_TIMEOUT_MS = 300_000;
/** In the words of esbuild, webpack and Vite. */
const UNRESOLVED =
  /(?:Could not resolve|Can't resolve|Reading from|failed to resolve import) ["']([^"']+)["']/;
/** Vite puts an empty module in place of an optional peer that is not installed. */
const ABSENT_PEER = /__vite-optional-peer-dep:([^:"]+):/;

/** Bundles each request for the browser, in the trial folder's project. */
export async function build(
  trialFolder: TrialFolder,
  { name, version = '' }: HostSpec,
  requests: readonly Request[],
): Promise<Built[]> {
  if (requests.length === 0) return [];
  const modules = await installPinned(trialFolder.context, name, version);
  const folder = placeScripts(trialFolder, SCRIPTS);
  const input = {
    bundler: name,
    modules,
    sources: requests.map(sourceOf),
    browserGlobals: Object.keys(globals.browser),
  };
  const { stderr, timedOut } = await trialFolder.run(
    ['node', '--experimental-vm-modules', '--no-warnings', join(folder, 'bundle.cjs')],
    { stdin: JSON.stringify(input), readable: [modules], timeoutMs: BUILD_TIMEOUT_MS },
  );
  const { reports, printed } = splitReports(stderr.text);
  if (reports.length !== requests.length) {
    const cause = timedOut ? 'it ran out of time' : (printed.trim().split('\n')[0] ?? '');
    const next = `This says nothing about the release. Check that ${name}@${version} runs on this Node, then run again.`;
    throw new HarnessError(`${name} stopped: ${cause}`, next);
  }
  return (reports as unknown as Built[]).map((built) => ({
    ...built,
    problems: built.problems.map(described),
  }));
}

/** The whole module is used, so that nothing of it is shaken out. A style sheet is imported for its effect. */
function sourceOf({ way, specifier, isStyle }: Request & { isStyle?: boolean }): string {
  const quoted = JSON.stringify(specifier);
  if (isStyle) return `import ${quoted};\nglobalThis.loaded = {};\n`;
  if (way === 'require') return `globalThis.loaded = require(${quoted});\n`;
  // For CommonJS, webpack makes `all` the exported value itself, and supplies `default` only where that is named.
  return `import * as all from ${quoted};
globalThis.loaded = Object.create(Object.getPrototypeOf(Object(all)), {
  ...Object.getOwnPropertyDescriptors(Object(all)),
  default: { value: all.default, enumerable: true },
});\n`;
}

function described(problem: Problem): BuildProblem {
  const text = stripVTControlCharacters(problem.text);
  const unresolved = (UNRESOLVED.exec(text) ?? ABSENT_PEER.exec(text))?.[1];
  const [line = ''] = text
    .replace(/^(\[[^\]]+\]:? ?|Module (not found|build failed)[^:]*: |\w*Error: )+/, '')
    .split('\n');
  return {
    ...problem,
    // One wording for all bundlers, so that their failures count as one cause.
    text:
      unresolved === undefined
        ? line.replaceAll(/[^\s"'(]*node_modules\//g, '').replace(/[.\s]+$/, '')
        : `"${unresolved}" does not resolve`,
    unresolved,
    isBuiltIn: unresolved !== undefined && (unresolved.startsWith('node:') || isBuiltin(unresolved)),
  };
}
