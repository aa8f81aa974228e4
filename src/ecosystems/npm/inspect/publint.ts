import { stripVTControlCharacters } from 'node:util';
import type { Message } from 'publint';
import { formatMessage } from 'publint/utils';
import { messageOf } from '../../../core/errors.js';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { errorIf } from '../../../core/wording.js';
import { withPackage, type Package } from './package.js';
import { runPublint } from './run-publint.js';

/** Our other cases report these with more context, and one fault should need one waiver. */
const REPORTED_ELSEWHERE: ReadonlySet<Message['code']> = new Set([
  'FILE_DOES_NOT_EXIST',
  'EXPORTS_VALUE_INVALID',
  'EXPORTS_MISSING_ROOT_ENTRYPOINT',
  'EXPORTS_GLOB_NO_MATCHED_FILES',
  'IMPORTS_GLOB_NO_MATCHED_FILES',
  'LOCAL_DEPENDENCY',
  'BIN_FILE_NOT_EXECUTABLE',
]);

export const inspectPublint: Inspector = (subject) =>
  withPackage(subject, async (pkg) => {
    // publint applies `publishConfig`, but users get the archive as it is.
    const overridden = (message: Message): boolean => message.path[0] === 'publishConfig';
    try {
      const findings = (await runPublint(subject.dir))
        .filter((message) => !REPORTED_ELSEWHERE.has(message.code) && !overridden(message))
        .map((message) => findingFor(pkg, message));
      return {
        findings: findings.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.message < b.message ? -1 : 1)),
      };
    } catch (error) {
      const message = `publint stopped on this package: ${messageOf(error)}`;
      const fix = 'Check that each field of package.json holds the type of value that npm documents.';
      return {
        findings: [{ code: 'publint-stopped', severity: 'warning', message, path: 'package.json', fix }],
      };
    }
  });

function findingFor({ manifest, placeOf }: Package, message: Message): Finding {
  const rule = message.code.toLowerCase();
  const text = formatMessage(message, manifest, { color: false }) ?? message.code;
  return {
    code: `publint-${rule.replaceAll('_', '-')}`,
    severity: errorIf(stopsNode(message)),
    message: stripVTControlCharacters(text),
    ...placeOf(...message.path),
    fix: `See https://publint.dev/rules#${rule}.`,
  };
}

/** Most of publint's errors are about bundlers and editors, or rest on a guess at a file's format. */
function stopsNode({ code, path }: Message): boolean {
  if (code === 'FIELD_INVALID_VALUE_TYPE') return path[0] === 'bin';
  if (code !== 'FILE_INVALID_EXPLICIT_FORMAT') return false;
  return (
    path[0] === 'exports' && path.slice(1).every((key) => /^(\.[^*]*|import|require|node|default)$/.test(key))
  );
}
