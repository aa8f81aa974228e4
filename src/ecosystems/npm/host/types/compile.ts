import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { HarnessError, messageOf } from '../../../../core/errors.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';

export interface Diagnostic {
  /** With forward slashes, relative to the workspace. */
  file: string;
  line: number;
  code: number;
  text: string;
}

export type Resolution = 'nodenext' | 'bundler';

const COMPILE_TIMEOUT_MS = 90_000;
const DIAGNOSTIC = /^(.+?)\((\d+),\d+\): error TS(\d+): (.*(?:\n +.*)*)/gm;

/** Type-checks the workspace's files with the real compiler. Undefined when it takes too long. */
export async function compile(
  trialFolder: TrialFolder,
  files: readonly string[],
  resolution: Resolution,
): Promise<Diagnostic[] | undefined> {
  const { folder, program, version } = findCompiler();
  trialFolder.show(folder);
  trialFolder.environment.tools.typescript = version;
  const compilerOptions = {
    module: resolution === 'bundler' ? 'preserve' : resolution,
    moduleResolution: resolution,
    // The second compile is the most lenient consumer's, who has every library.
    lib: resolution === 'bundler' ? ['esnext', 'dom', 'webworker', 'scripthost'] : ['es2022'],
    types: [],
    strict: true,
    noEmit: true,
    skipDefaultLibCheck: true,
  };
  const project = `tsconfig.${resolution}.json`;
  writeFileSync(join(trialFolder.dir, project), JSON.stringify({ compilerOptions, files }));
  const { exit, timedOut, stdout, stderr } = await trialFolder.run(
    [program, '--project', project, '--pretty', 'false'],
    {
      timeoutMs: COMPILE_TIMEOUT_MS,
    },
  );
  if (timedOut) return undefined;
  const diagnostics = [...stdout.text.replaceAll('\r', '').matchAll(DIAGNOSTIC)].map(
    ([, file = '', line, code, text = '']): Diagnostic => ({
      file,
      line: Number(line),
      code: Number(code),
      text,
    }),
  );
  if (exit !== 0 && diagnostics.length === 0) {
    const cause = `${stderr.text}${stdout.text}`.trim().split('\n')[0] || `exit ${exit}`;
    throw new HarnessError(
      `TypeScript ${version} stopped: ${cause}`,
      'Run again with --keep, and try it in the workspace.',
    );
  }
  return diagnostics;
}

/** The compiler is a native program in a package for this platform. Its launcher would only cost a start of Node. */
export function findCompiler(): { folder: string; program: string; version: string } {
  try {
    const fromTypescript = createRequire(createRequire(import.meta.url).resolve('typescript/package.json'));
    const { version, optionalDependencies } = fromTypescript('./package.json') as {
      version: string;
      optionalDependencies: object;
    };
    const name = Object.keys(optionalDependencies).find((each) =>
      each.endsWith(`-${process.platform}-${process.arch}`),
    );
    const folder = dirname(fromTypescript.resolve(`${name}/package.json`));
    return {
      folder,
      version,
      program: join(folder, 'lib', process.platform === 'win32' ? 'tsc.exe' : 'tsc'),
    };
  } catch (error) {
    throw new HarnessError(
      `the TypeScript compiler for ${process.platform}-${process.arch} is not installed (${messageOf(error).split('\n')[0]})`,
      'Install proofledger again, with its optional dependencies.',
    );
  }
}
