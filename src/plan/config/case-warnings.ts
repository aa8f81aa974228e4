// What is allowed in a project's cases, but tests less than its author is likely to think.
import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import type { CaseFile, CaseSource, Finding } from '../../core/generated/types.js';
import { LIMITS } from '../../core/limits.js';
import { uncheckedBeforeAnd } from '../../core/process/script.js';
import { decodeText } from '../../core/read-text.js';
import { maskKnownSecrets } from '../../core/redact/patterns.js';
import { cutMiddle } from '../../core/text.js';
import { findingMaker } from '../../core/wording.js';
import { commandsOf } from '../always.js';
import type { YamlFile } from './yaml-file.js';

const finding = findingMaker({
  'case-file-empty': () => ({
    message: 'This file holds no case, so it tests nothing.',
    fix: 'Write its cases below the key `cases`, or delete it.',
  }),
  'case-file-skipped': () => ({
    message: 'This file looks like a case file, but its name does not end in .yaml, so its cases do not run.',
    fix: 'Rename it, or move it out of the cases folder.',
  }),
  'case-file-in-fixture': () => ({
    message: "This file looks like a case file, but it lies in a case's fixture, so its cases do not run.",
    fix: 'If they should, move the file or give the fixture a folder of its own. If it is data, exclude it with a ! glob under `cases` in proof.yaml.',
  }),
  'case-text-cut': ({ kept, lost }: { kept: string; lost: string }) => ({
    message: maskKnownSecrets(`YAML takes "${lost}" for a comment, so the value is only "${kept}".`),
    fix: 'Put the whole value in quotes. If it is a comment, put a space after the #.',
  }),
  'case-failure-ignored': ({ command }: { command: string }) => ({
    message: `If \`${maskKnownSecrets(command)}\` fails, the script goes on, because bash does not stop at a command that && follows.`,
    fix: 'Put each command on a line of its own.',
  }),
});

const BACKUP = /(?:~|\.(?:bak|orig|sw[a-p]))$/;
const DOCUMENT = /\.(?:md|markdown)$/i;

export function warningsInFile(file: YamlFile<CaseFile>): Finding[] {
  const { shownAs: path, value } = file;
  const cases = value.cases ?? [];
  if (cases.length === 0) return [finding('case-file-empty', 'warning', {}, { path })];
  return [
    ...file.cutValues.map(({ line, ...facts }) => finding('case-text-cut', 'warning', facts, { path, line })),
    ...cases.flatMap((source, index) =>
      scriptsOf(source).flatMap(([keys, script]) => {
        const command = typeof script === 'string' && uncheckedBeforeAnd(script);
        if (!command) return [];
        const place = { path, line: file.lineOf(['cases', index, ...keys]) };
        return finding('case-failure-ignored', 'warning', { command: cutMiddle(command, 80) }, place);
      }),
    ),
  ];
}

function scriptsOf({ setup, run, expect }: CaseSource): (readonly [keys: string[], script: unknown])[] {
  return [
    ...commandsOf(setup).map((script) => [['setup'], script] as [string[], unknown]),
    [['run'], run],
    ...commandsOf(expect?.then).map((script) => [['expect', 'then'], script] as [string[], unknown]),
  ];
}

/** For a file that the globs matched, and that was passed over as a fixture or a snapshot. */
export function warningsInFixture(file: string, shownAs: string): Finding[] {
  return holdsCases(file) ? [finding('case-file-in-fixture', 'warning', {}, { path: shownAs })] : [];
}

/** For a file in the cases folder that is neither a case file nor used by a case. */
export function warningsForOtherFile(file: string, shownAs: string): Finding[] {
  if (BACKUP.test(file)) return [];
  const isMisnamed = /\.ya?ml\b/i.test(basename(file)) || (!DOCUMENT.test(file) && holdsCases(file));
  return isMisnamed ? [finding('case-file-skipped', 'warning', {}, { path: shownAs })] : [];
}

function holdsCases(file: string): boolean {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > LIMITS.inputFileBytes) return false;
  const text = decodeText(readFileSync(file));
  return /\bcases"?:/.test(text) && /\b(?:untested"?:|kind"?: *"?(?:positive|negative))/.test(text);
}
