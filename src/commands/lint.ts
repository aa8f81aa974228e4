import { resolve } from 'node:path';
import type { LintAnswer } from '../publish/answers/report.js';
import { matcherFault, violationsOf } from '../checks/matcher.js';
import { errorAt } from '../plan/config/yaml-file.js';
import { readYaml } from '../plan/config/yaml.js';
import { ProofError } from '../core/errors.js';
import { listOf } from '../core/option-checks.js';
import type { OneOrMore } from '../core/options.js';
import { readText } from '../core/read-text.js';

export interface LintOptions {
  cwd?: string;
  files: OneOrMore;
  /** A YAML file that holds one matcher. */
  rules: string;
}

/** Checks prompts and saved outputs against one matcher. It records nothing. */
export async function lint({ cwd = '.', files, rules }: LintOptions): Promise<LintAnswer> {
  const names = listOf(files);
  if (!names) throw new ProofError('usage', 'no file was given', 'Name the files to check.');
  const source = await readYaml(resolve(cwd, rules), 'matcher', rules);
  const fault = source.value.snapshot ? 'a snapshot works only in a case file' : matcherFault(source.value);
  if (fault) throw errorAt(source, [], fault, 'Correct the rules.');

  const checked: LintAnswer['files'] = [];
  for (const file of names) {
    const text = await readText(resolve(cwd, file), file);
    try {
      const violations = violationsOf(source.value, text);
      checked.push({ file, ok: violations.length === 0, violations });
    } catch (error) {
      if (!(error instanceof ProofError)) throw error;
      throw new ProofError(error.code, `${rules}: ${error.message} on ${file}`, error.next, { cause: error });
    }
  }
  return { ok: checked.every(({ ok }) => ok), files: checked };
}
