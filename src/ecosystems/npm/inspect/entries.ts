import { join } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { errorIf, onePer } from '../../../core/wording.js';
import { readHead } from '../../../core/read-head.js';
import { ships } from '../read/files.js';
import { binsOf } from '../read/manifest.js';
import { checkFields } from './entries/fields.js';
import { checkExports, checkPrivateImports } from './entries/maps.js';
import { checkContent, checkRoot } from './entries/root.js';
import { checkInstallScripts } from './install-scripts.js';
import { type Package, withPackage } from './package.js';
import { missingTarget } from './missing-target.js';
import { finding } from './wording.js';

const CHECKS = [
  checkContent,
  checkFields,
  checkRoot,
  checkExports,
  checkPrivateImports,
  checkBins,
  checkInstallScripts,
];

export const inspectEntries: Inspector = (subject) =>
  withPackage(subject, (pkg) => {
    const findings = CHECKS.flatMap((check): Finding[] => check(pkg));
    return { findings: onePer(findings, ({ message }) => message) };
  });

const HEAD_BYTES = 512;
const UTF8_BOM = '\xef\xbb\xbf';
const PORTABLE_INTERPRETER = /^\/(usr\/)?bin\/(env|sh|bash)$/;

function checkBins(pkg: Package): Finding[] {
  return [...binsOf(pkg.manifest, pkg.tree)].flatMap(([name, path]) => {
    if (ships(pkg.tree, path)) return checkFirstLine(pkg, path);
    const place = pkg.placeOf('bin');
    return [missingTarget(pkg, 'bin-missing', { field: `the command ${name}`, target: path }, place)];
  });
}

/** The kernel reads these bytes, so they are checked as they shipped, though npm repairs some of them. */
function checkFirstLine({ tree, buildsOnInstall }: Package, path: string): Finding[] {
  const head = readHead(join(tree.dir, path), HEAD_BYTES).toString('latin1');
  const place = { path, line: 1 };
  if (head.startsWith(`${UTF8_BOM}#!`)) return [finding('bin-bom', 'error', { path }, place)];
  if (!head.startsWith('#!')) {
    const isProgram = head.includes('\0') || /\.(cmd|bat|ps1)$/i.test(path);
    const isPlaceholder = buildsOnInstall && !/\.[cm]?js$/.test(path);
    return isProgram ? [] : [finding('bin-no-shebang', errorIf(!isPlaceholder), { path }, place)];
  }
  const [line = ''] = head.split('\n');
  if (line.includes('\r')) return [finding('bin-crlf', 'error', { path }, place)];
  const [interpreter = ''] = line.slice(2).trim().split(/\s+/);
  if (PORTABLE_INTERPRETER.test(interpreter)) return [];
  // Only a system's own folder has a fair chance of holding the program on another machine.
  const isInSystemFolder = /^\/(usr\/)?bin\/[^/]+$/.test(interpreter);
  return [finding('bin-interpreter', errorIf(!isInSystemFolder), { path, interpreter }, place)];
}
