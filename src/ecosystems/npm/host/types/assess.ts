import { isBuiltin } from 'node:module';
import type { Finding } from '../../../../core/generated/types.js';
import type { Inspection } from '../../../../core/inspection.js';
import { textOf } from '../../../../core/json.js';
import { errorIf } from '../../../../core/wording.js';
import { declares } from '../../read/audience.js';
import type { Way } from '../../read/exports.js';
import { findFile, packageOf, tidyPath } from '../../read/files.js';
import { isCommandOnly } from '../../read/main.js';
import type { Installed } from '../probe/inside.js';
import { finding } from '../wording.js';
import type { Diagnostic } from './compile.js';
import { isMissingForAll, saysMissing } from './missing.js';

/** A file that imports one specifier on each line. */
export interface ImportingFile {
  file: string;
  way: Way;
  specifiers: string[];
}

/** What the compiler said under Node's rules, and under a bundler's. */
interface Compiled {
  strict: Diagnostic[];
  lenient: Diagnostic[];
}

const NO_EXTENSION = new Set([2834, 2835]);
const NO_REFERENCED_FILE = 6053;
/** TS2307 is "cannot find module", and TS7016 "no declaration file for module". */
const UNRESOLVED = new Set([2307, 7016, NO_REFERENCED_FILE, ...NO_EXTENSION]);
/** The parser's own errors. After one, the compiler checks nothing more. */
const UNPARSED = new Set([1002, 1003, 1005, 1010, 1109, 1110, 1127, 1128, 1131, 1160, 1161, 1434]);
const OWN_FILE = /^(\.|[@~]\/|#|src\/)/;
const NOT_CODE = /\.(json|css|scss|less|svg|png|vue|svelte|astro|wasm|node|html|md)$/;

/** Whether the subject's declarations have a fault that more lenient settings may or may not cure. */
export function needsSecondCompile(installed: Installed, diagnostic: Diagnostic): boolean {
  const isOwn = pathInSubject(installed, diagnostic) !== undefined;
  if (!UNRESOLVED.has(diagnostic.code)) return isOwn && saysMissing(diagnostic);
  return diagnostic.file.startsWith('consumer.') || (isOwn && OWN_FILE.test(specifierIn(diagnostic)));
}

/** Reports what does not resolve or does not exist. Other type errors depend on the consumer's settings. */
export function assessTypes(
  installed: Installed,
  consumers: readonly ImportingFile[],
  compiled: Compiled,
): Inspection {
  const { strict, lenient } = compiled;
  const unparsed = strict.find(({ code }) => UNPARSED.has(code));
  if (unparsed !== undefined) {
    const path = pathInSubject(installed, unparsed);
    if (path === undefined)
      return { findings: [], untested: ["The declarations: the compiler cannot parse a dependency's."] };
    return {
      findings: [
        finding('types-syntax', 'error', { path, error: unparsed.text }, { path, line: unparsed.line }),
      ],
    };
  }
  const persists = ({ file, line }: Diagnostic): boolean =>
    lenient.some((other) => other.file === file && other.line === line && UNRESOLVED.has(other.code));
  const unresolved = [...strict, ...lenient].filter(({ code }) => UNRESOLVED.has(code));
  const findings = unresolved.flatMap((diagnostic) => {
    const consumer = consumers.find(({ file }) => file === diagnostic.file);
    if (consumer === undefined) return assessImport(installed, diagnostic, persists(diagnostic));
    const specifier = consumer.specifiers[diagnostic.line - 1] ?? '';
    const inEveryWay = consumers.every(
      ({ file, specifiers }) =>
        !specifiers.includes(specifier) ||
        persists({ ...diagnostic, file, line: specifiers.indexOf(specifier) + 1 }),
    );
    return [assessEntry(installed, `${consumer.way}("${specifier}")`, diagnostic, inEveryWay)];
  });
  return { findings: [...findings, ...assessMissing(installed, compiled)] };
}

function assessMissing(installed: Installed, { strict, lenient }: Compiled): Finding[] {
  const keyOf = ({ file, line, text }: Diagnostic): string => `${file}:${line}:${/'[^']+'/.exec(text)?.[0]}`;
  const underNode = new Set(strict.filter(saysMissing).map(keyOf));
  return lenient.flatMap((diagnostic) => {
    const path = pathInSubject(installed, diagnostic);
    if (path === undefined || !saysMissing(diagnostic) || !underNode.has(keyOf(diagnostic))) return [];
    if (!isMissingForAll(installed, diagnostic, lenient)) return [];
    const error = `TS${diagnostic.code}: ${diagnostic.text.replaceAll(/[^'"]*node_modules\//g, '')}`;
    // A bundler of declarations can leave the name of its own helper behind, on which no user's type depends.
    const severity = errorIf(!diagnostic.text.startsWith("Cannot find name '__"));
    return [finding('types-name-missing', severity, { path, error }, { path, line: diagnostic.line })];
  });
}

function assessEntry(
  { manifest, subject }: Installed,
  what: string,
  { text }: Diagnostic,
  inEveryWay: boolean,
): Finding {
  const named = textOf(manifest.types ?? manifest.typings);
  // Declarations that shipped and are only hidden by `exports` still serve editors and older settings.
  const isHidden =
    text.includes('There are types at') ||
    (named !== undefined && findFile(subject, tidyPath(named), ['.d.ts']) !== undefined);
  const error = isHidden
    ? 'They shipped, but "exports" does not lead to them.'
    : 'None shipped where package.json says.';
  return finding(
    'types-unresolved',
    errorIf(inEveryWay && !isHidden && !isCommandOnly(manifest, subject)),
    { what, error },
    { path: 'package.json' },
  );
}

function assessImport(installed: Installed, diagnostic: Diagnostic, persists: boolean): Finding[] {
  const path = pathInSubject(installed, diagnostic);
  const specifier = specifierIn(diagnostic);
  if (path === undefined || NOT_CODE.test(specifier) || isBuiltin(specifier)) return [];
  const place = { path, line: diagnostic.line };
  if (!persists) return [finding('types-bundler-only', 'warning', { path }, place)];
  if (NO_EXTENSION.has(diagnostic.code)) return [];
  if (OWN_FILE.test(specifier) || diagnostic.code === NO_REFERENCED_FILE) {
    const severity = errorIf(!specifier.includes('node_modules'));
    return [finding('types-import-missing', severity, { path, specifier }, place)];
  }
  const name = packageOf(specifier);
  const isExpected =
    declares(installed.manifest, name) || name === installed.subject.release.name || name.includes(':');
  return isExpected ? [] : [finding('types-import-undeclared', 'warning', { path, name }, place)];
}

/** The complaint about a missing extension does not quote the specifier, but it is always a relative one. */
function specifierIn({ text, code }: Diagnostic): string {
  return (NO_EXTENSION.has(code) ? undefined : /'([^']+)'/.exec(text)?.[1]) ?? '.';
}

function pathInSubject({ subject }: Installed, { file }: Diagnostic): string | undefined {
  const prefix = `${subject.release.name}/`;
  const inModules = file.slice(file.lastIndexOf('node_modules/') + 'node_modules/'.length);
  return file.includes('node_modules/') && inModules.startsWith(prefix)
    ? inModules.slice(prefix.length)
    : undefined;
}
