import { readFileSync } from 'node:fs';
import { ProofError } from '../../../src/core/errors.js';
import { decodeText } from '../../../src/core/read-text.js';

/** One row of a release table. */
export interface Release {
  spec: string;
  isBroken: boolean;
  kind: string;
}

/** The finding codes that name each kind of fault. A kind that is not listed may be named by any. */
const REASONS: Readonly<Record<string, RegExp>> = {
  'bin-crlf': /^bin-crlf$/,
  'bin-silent-noop': /^bin-(dead-through-link|silent)$/,
  'bin-target-absent': /^bin-missing$/,
  'browser-global': /^load-other-runtime$/,
  'build-missing': /^(entry-missing|package-empty)$/,
  'dependency-import-only': /^load-unresolved$/,
  'entry-target-absent': /^entry-(missing|case)$/,
  'esm-cjs-mismatch': /^load-(needs-newer-node|module-format|missing-export|exports-nothing)$/,
  'esm-extensionless-import': /^import-not-exact$/,
  'exports-invalid': /^exports-/,
  'install-script-dev-tool': /^install-script-/,
  'install-script-unshipped': /^install-script-/,
  'internal-file-unshipped': /^(import|asset)-missing$|^load-missing-file$/,
  'types-missing': /^types-/,
  'undeclared-dependency': /^(import-undeclared|load-missing-package)$/,
  'version-mismatch': /version/,
  'workspace-specifier': /^dependency-protocol$/,
};

export function namesTheFault({ kind }: Release, codes: readonly string[]): boolean {
  return codes.some((code) => REASONS[kind]?.test(code) ?? true);
}

/** Reads tab-separated rows of spec, truth and kind, below one line of headings. */
export function readTable(path: string): Release[] {
  const lines = decodeText(readFileSync(path)).split('\n');
  return lines.flatMap((line, index): Release[] => {
    if (index === 0 || line.trim() === '') return [];
    const [spec = '', truth = '', kind = ''] = line.split('\t').map((cell) => cell.trim());
    if (/^[@\w].*@\d/.test(spec) && /^(broken|fixed|healthy)$/.test(truth)) {
      return [{ spec, isBroken: truth === 'broken', kind }];
    }
    const next = 'Write NAME@VERSION, a tab, and broken, fixed or healthy.';
    throw new ProofError('table-invalid', `${path}:${index + 1} is no release`, next);
  });
}
