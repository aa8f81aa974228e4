import picomatch from 'picomatch';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import type { Subject } from '../../../core/subject.js';
import { below, locate, namesIn } from '../../../subject/locate.js';
import { finding } from './wording.js';

const README = /^readme(?:$|[._-])/i;
const LICENCE = /(?:^|[._-])(?:(?:un)?licen[cs]es?|copying)(?:$|[._-])/i;

export const inspectFiles: Inspector = (subject, { required_files = [] }) => {
  const names = namesIn(subject, '').filter((name) => ships(subject, name));
  const findings = [
    ...required_files.flatMap((pattern) => checkRequired(subject, pattern)),
    ...(names.some((name) => README.test(name)) ? [] : [finding('readme-missing', 'warning', {})]),
    ...(names.some((name) => LICENCE.test(name)) ? [] : [finding('licence-missing', 'warning', {})]),
  ];
  return Promise.resolve({ findings });
};

function checkRequired(subject: Subject, pattern: string): Finding[] {
  const path = below(pattern);
  if (ships(subject, path)) return [];
  const firstMatch = (nocase: boolean): string | undefined => {
    const matches = picomatch(pattern.endsWith('/') ? `${path}/*/**` : path, { dot: true, nocase });
    return [...subject.files.keys()].find((file) => matches(file) && ships(subject, file));
  };
  if (firstMatch(false) !== undefined) return [];
  return [finding('required-file-missing', 'error', { pattern, otherCase: firstMatch(true) }, { path })];
}

/** A link that dangles, or that leaves the release, delivers nothing. */
function ships(subject: Subject, path: string): boolean {
  return 'path' in locate(subject, path);
}
