import { readFileSync } from 'node:fs';
import { ProofError } from '../../../src/core/errors.js';
import { decodeText } from '../../../src/core/read-text.js';

/** One row of a release table. */
export interface Release {
  spec: string;
  isBroken: boolean;
  kind: string;
  /** The one host on which the fault shows, if it is not npm. */
  host?: string;
}

/** The finding codes that name each kind of fault. A kind that is not listed may be named by any. */
const REASONS: Readonly<Record<string, RegExp>> = {
  'bin-crlf': /^bin-crlf$/,
  'bin-removed': /^break-command$/,
  'bin-silent-noop': /^bin-(dead-through-link|silent)$/,
  'bin-target-absent': /^bin-missing$/,
  'browser-global': /^load-other-runtime$/,
  'build-missing': /^(entry-missing|package-empty)$/,
  'bun-condition-target-absent': /^(entry-missing|load-missing-file)$/,
  'css-file-dropped': /^break-file$/,
  'default-export-removed': /^break-export$/,
  'dependency-import-only': /^load-unresolved$/,
  'engines-raised': /^break-engines$/,
  'entry-target-absent': /^entry-(missing|case)$/,
  'esm-cjs-mismatch': /^load-(needs-newer-node|module-format|missing-export|exports-nothing)$/,
  'esm-extensionless-import': /^import-not-exact$/,
  'exported-type-removed': /^break-types$/,
  'exports-invalid': /^exports-/,
  'exports-map-added': /^break-entry$/,
  'import-assert': /^(import-assertion|load-syntax)$/,
  'install-script-dev-tool': /^install-script-/,
  'install-script-unshipped': /^install-script-/,
  'internal-file-unshipped': /^(import|asset)-missing$|^load-missing-file$/,
  'named-export-removed': /^break-export$/,
  'peer-range-narrowed': /^break-peer$/,
  'phantom-dependency': /^(import-undeclared|load-missing-package)$/,
  'readme-example-throws': /example/,
  'require-shape-changed': /^break-(shape|export)$/,
  'require-shape-in-bundler': /^break-shape$/,
  'types-dropped': /^break-types$/,
  'types-missing': /^types-/,
  'undeclared-dependency': /^(import-undeclared|load-missing-package)$/,
  'version-mismatch': /version/,
  'went-esm-only': /^break-(entry|shape)$/,
  'workspace-specifier': /^dependency-protocol$/,
};

export function namesTheFault({ kind }: Release, codes: readonly string[]): boolean {
  return codes.some((code) => REASONS[kind]?.test(code) ?? true);
}

/** Reads tab-separated rows of spec, truth and kind, below one line of headings. A column `host` is optional. */
export function readTable(path: string): Release[] {
  const lines = decodeText(readFileSync(path)).split('\n');
  const hostColumn = lines[0]?.trim().split('\t').indexOf('host') ?? -1;
  return lines.flatMap((line, index): Release[] => {
    if (index === 0 || line.trim() === '') return [];
    const cells = line.split('\t').map((cell) => cell.trim());
    const [spec = '', truth = '', kind = ''] = cells;
    if (/^[@\w].*@\d/.test(spec) && /^(broken|fixed|healthy|major)$/.test(truth)) {
      return [
        { spec, isBroken: truth === 'broken', kind, ...(cells[hostColumn] && { host: cells[hostColumn] }) },
      ];
    }
    const next = 'Write NAME@VERSION, a tab, and broken, fixed, healthy or major.';
    throw new ProofError('table-invalid', `${path}:${index + 1} is no release`, next);
  });
}
