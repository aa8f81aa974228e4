import { resolve } from 'node:path';
import { ProofError } from '../core/errors.js';

export type SubjectSpec = { kind: 'path'; path: string } | RegistrySpec | GitSpec;

export interface RegistrySpec {
  kind: 'registry';
  name: string;
  /** A version, a range or a tag. */
  version: string;
}

export interface GitSpec {
  kind: 'git';
  url: string;
  ref: string;
}

export const SUBJECT_FORMS = 'A subject is a folder, a .tgz, npm:NAME@VERSION or git+URL#REF.';

// These parts become arguments of npm and git, so none may look like an option, a path or an address.
const REGISTRY =
  /^npm:(?<name>@[\w~][\w.~-]*\/[\w.~-]+|[A-Za-z\d][\w.~-]*)(?:@(?<version>[\w^~<>=*][\w.+^~<>=*| -]*))?$/;
const GIT =
  /^git\+(?<url>(?:https?|ssh|file):\/\/[^\p{Cc}#-][^\p{Cc}#]*)(?:#(?<ref>[\p{L}\p{N}_@][^\p{Cc} :~^?*[\\]*))?$/u;
export const ARCHIVE_ENDING = /\.(tgz|tar|tar\.gz)$/i;

/** Reads SUBJECT as written. It does not look at the disk, so a path may be a folder or an archive. */
export function parseSpec(spec: string, cwd: string): SubjectSpec {
  if (spec.startsWith('npm:')) {
    const { name, version } = REGISTRY.exec(spec)?.groups ?? {};
    if (name && !ARCHIVE_ENDING.test(version ?? ''))
      return { kind: 'registry', name, version: version ?? 'latest' };
    throw invalid(spec, 'Write npm:NAME@VERSION, such as npm:semver@7.6.3.');
  }
  if (spec.startsWith('git+')) {
    const { url, ref } = GIT.exec(spec)?.groups ?? {};
    if (url) return { kind: 'git', url, ref: ref ?? 'HEAD' };
    throw invalid(spec, 'Write git+URL#REF, with an https, ssh or file URL, and a branch, tag or commit.');
  }
  if (/^[a-z]{2,}:\/\//i.test(spec)) throw invalid(spec, `Download an archive first. ${SUBJECT_FORMS}`);
  if (spec === '' || spec.includes('\0')) throw invalid(spec, SUBJECT_FORMS);
  return { kind: 'path', path: resolve(cwd, spec) };
}

/** For messages: the text with the user and password of any URL in it left out. */
export function withoutCredentials(text: string): string {
  return text.replaceAll(/:\/\/[^/\s]*@/g, '://');
}

function invalid(spec: string, next: string): ProofError {
  return new ProofError('subject-invalid', `"${withoutCredentials(spec)}" is not a subject`, next);
}
