import { join, posix, relative } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import { listAt, textAt, valueAt } from '../../../core/json-fields.js';
import { parseJson } from '../../../core/json.js';
import { errorIf, onePer } from '../../../core/wording.js';
import { catalogFor, isByAnthropic, readPlugins } from '../read/plugins.js';
import { readSkills } from '../read/skills.js';
import type { StepResult } from './agent.js';
import { finding } from './findings.js';
import { type Session, unreadable } from './session.js';

export const CLAUDE_VALIDATOR = 'claude plugin validate';
const SAYS_RESERVED = / name "[^"]*" is reserved\b/;

/** Runs Claude Code's own validator on the catalog, on each plugin, and on each `skills` folder of bare skills. */
export async function validateWithClaude(session: Session): Promise<StepResult> {
  const { subject, trialFolder } = session;
  const bareFolders = readSkills(subject).flatMap(({ plugin, folder }) =>
    plugin === undefined ? posix.dirname(folder) : [],
  );
  const catalog = catalogFor(subject, 'claude-code');
  const targets = new Set([
    catalog?.path,
    ...readPlugins(subject).map(({ manifests }) => manifests['claude-code']?.path),
    ...bareFolders.filter((folder) => folder === 'skills'),
  ]);
  const findings: Finding[] = [];
  for (const target of [...targets].filter((path) => path !== undefined)) {
    const exited = await session.read(
      ['plugin', 'validate', join(trialFolder.subjectDir, target), '--json'],
      { mayFail: true },
    );
    if (/^error: unknown (?:option|command)/m.test(exited.stderr.text)) {
      return { untested: ['All of it: this version of the host has no validator that answers in JSON.'] };
    }
    const report = parseJson(exited.stdout.text);
    if (typeof valueAt(report, 'success') !== 'boolean') throw unreadable(CLAUDE_VALIDATOR, exited);
    const found = findingsIn(report, trialFolder.subjectDir);
    if (valueAt(report, 'success') === false && found.length === 0)
      throw unreadable(CLAUDE_VALIDATOR, exited);
    findings.push(...found);
  }
  // The validator takes every folder for a third party's.
  const mayUseReserved = catalog !== undefined && isByAnthropic(subject, catalog);
  const applying = findings.filter(({ message }) => !(mayUseReserved && SAYS_RESERVED.test(message)));
  return { findings: onePer(applying, ({ path, message }) => `${path} ${message}`), hostWorks: true };
}

function findingsIn(report: unknown, dir: string): Finding[] {
  return [valueAt(report, 'manifest'), ...listAt(report, 'contents')].flatMap((file) =>
    ['errors', 'warnings'].flatMap((level) =>
      listAt(file, level)
        // A catalog's report repeats what each plugin's own says of its manifest.
        .filter((item) => level === 'errors' || !textAt(item, 'path').includes('plugin.json'))
        .map((item) => {
          const facts = { field: textAt(item, 'path'), said: textAt(item, 'message') };
          return finding('host-validator', errorIf(level === 'errors'), facts, {
            path: relative(dir, textAt(file, 'file')),
          });
        }),
    ),
  );
}
