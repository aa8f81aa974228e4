import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Observation } from '../../../../core/observation.js';
import { onePer } from '../../../../core/wording.js';
import { entriesOf } from '../../read/entries.js';
import { chooseTarget, nodeConditions, subpathsOf, targetsIn, WAYS, type Way } from '../../read/exports.js';
import { ships } from '../../read/files.js';
import { declarationBeside } from '../../read/manifest.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { installedIn, specifierOf, type Installed } from '../probe/inside.js';
import { compile } from './compile.js';
import { assessTypes, needsSecondCompile, type ImportingFile } from './assess.js';

const MOST_SUBPATHS = 300;
const STATEMENTS: Readonly<Record<Way, (name: string, specifier: string) => string>> = {
  import: (name, specifier) => `import type * as ${name} from ${JSON.stringify(specifier)};\n`,
  require: (name, specifier) => `import type ${name} = require(${JSON.stringify(specifier)});\n`,
};

/** `host/types`: where declarations are promised, a TypeScript consumer resolves them. */
export async function probeTypes(trialFolder: TrialFolder, modules: string): Promise<Observation> {
  const installed = installedIn(trialFolder, modules);
  const promised = WAYS.map((way) => ({ way, subpaths: typedSubpaths(installed, way) }));
  const consumers = promised.map(({ way, subpaths }) =>
    writeConsumer(installed, way, subpaths.slice(0, MOST_SUBPATHS)),
  );
  const files = consumers.map(({ file }) => file);
  const command = 'tsc, on a new project that imports each entry with declarations';

  const strict = await compile(trialFolder, files, 'nodenext');
  const lenient = strict?.some((each) => needsSecondCompile(installed, each))
    ? await compile(trialFolder, files, 'bundler')
    : strict;
  if (strict === undefined || lenient === undefined) {
    const detail = 'TypeScript did not finish checking the declarations in time';
    return {
      command,
      partialReason: {
        reason: 'not-shown',
        detail,
        next: 'Run again on a quieter machine, or waive this with a reason.',
      },
    };
  }
  const { findings, untested = [] } = assessTypes(installed, consumers, { strict, lenient });
  const isCut = promised.some(({ subpaths }) => subpaths.length > MOST_SUBPATHS);
  return {
    command,
    findings: onePer(findings, ({ code, message, fix }) =>
      code === 'types-import-undeclared' ? fix : code === 'types-bundler-only' ? code : message,
    ),
    untested: [...untested, ...(isCut ? [`Declarations past the first ${MOST_SUBPATHS} subpaths.`] : [])],
  };
}

/** The subpaths for which the manifest, or a file beside the code, promises declarations. */
export function typedSubpaths({ manifest, subject }: Installed, way: Way): string[] {
  // TypeScript does not know `module-sync`.
  const entries = entriesOf(manifest, subject, 'older').filter(({ rank }) => rank !== 'exposed');
  const offered = entries.filter((entry) => entry.way === way);
  const beside = offered
    .filter(({ path }) => ships(subject, declarationBeside(path)))
    .map(({ subpath }) => subpath);
  const subpaths = subpathsOf(manifest);
  const named = [...(subpaths ?? [])]
    .filter(
      ([key, value]) =>
        /^\.[^*]*(?<!\/)$/.test(key) &&
        chooseTarget(targetsIn(value), [...nodeConditions(way, 'older'), 'types'])?.conditions.includes(
          'types',
        ),
    )
    .map(([key]) => key);
  const root =
    (manifest.types || manifest.typings || ships(subject, 'index.d.ts')) && (subpaths?.has('.') ?? true)
      ? ['.']
      : [];
  // An entry with code is tried only in the ways that its code is offered; one with types alone, by `import`.
  const isOffered = (subpath: string): boolean =>
    offered.some((entry) => entry.subpath === subpath) ||
    (way === 'import' && !entries.some((entry) => entry.subpath === subpath));
  return [...new Set([...root, ...named, ...beside])].slice(0, MOST_SUBPATHS + 1).filter(isOffered);
}

function writeConsumer(installed: Installed, way: Way, subpaths: readonly string[]): ImportingFile {
  const file = way === 'import' ? 'consumer.mts' : 'consumer.cts';
  const specifiers = subpaths.map((subpath) => specifierOf(installed, subpath));
  const lines = specifiers.map((specifier, index) => STATEMENTS[way](`entry${index}`, specifier));
  writeFileSync(join(installed.trialFolder.dir, file), lines.join(''));
  return { file, way, specifiers };
}
