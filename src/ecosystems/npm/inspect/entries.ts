import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { onePer } from '../../../core/wording.js';
import { checkBins } from './bins.js';
import { checkFields } from './entry-fields.js';
import { checkExports, checkPrivateImports } from './entry-maps.js';
import { checkContent, checkRoot } from './entry-root.js';
import { checkInstallScripts } from './install-scripts.js';
import { withPackage } from './package.js';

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
