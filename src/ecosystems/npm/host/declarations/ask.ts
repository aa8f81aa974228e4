import { mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Errors, Listing, Question } from '../inside/types.cjs';
import { copyScripts } from '../probe/inside.js';
import type { Installed } from '../probe/inside.js';
import { findCompiler } from '../types/compile.js';

type AnswerTo<Asked> = Asked extends { lines: unknown } ? Errors : Listing;

const SCRIPTS = ['types.cjs', 'type-uses.cjs', 'type-calls.cjs'];
const TIMEOUT_MS = 40_000;
const MEMORY_MIB = 2048;

/** Puts a question to the compiler, in the sandbox. Undefined when it runs out of time or memory, or crashes. */
export async function askCompiler<Asked extends Question>(
  { trialFolder, modules, subject }: Installed,
  question: Asked,
): Promise<AnswerTo<Asked> | undefined> {
  const { folder, program, version } = findCompiler();
  const library = fileURLToPath(import.meta.resolve('typescript/sync'));
  const libraryFolder = dirname(fileURLToPath(import.meta.resolve('typescript/package.json')));
  trialFolder.environment.tools.typescript = version;
  const cwd = mkdtempSync(join(trialFolder.dir, 'types-'));
  copyScripts(SCRIPTS, cwd);

  const ownFolder = `${realpathSync.native(join(modules, subject.release.name)).replaceAll('\\', '/')}/`;
  // The system ends a process that passes the limit on its data. Go collects its garbage sooner, to stay below it.
  const limited =
    process.platform === 'linux' ? ['sh', '-c', `ulimit -d ${MEMORY_MIB * 1024}; exec "$@"`, 'sh'] : [];
  const { exit, stderr } = await trialFolder.run([...limited, 'node', 'types.cjs'], {
    cwd,
    env: { GOMEMLIMIT: `${MEMORY_MIB / 2}MiB` },
    readable: [folder, libraryFolder],
    stdin: JSON.stringify({ question, library, program, ownFolder }),
    timeoutMs: TIMEOUT_MS,
  });
  if (exit !== 0 && process.env['PROOFLEDGER_DEBUG']) console.error(stderr.text);
  return exit === 0
    ? (JSON.parse(readFileSync(join(cwd, 'answer.json'), 'utf8')) as AnswerTo<Asked>)
    : undefined;
}
