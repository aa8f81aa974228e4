import type { Digest, Release } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import type { Resource } from '../entry.js';

/** A release as the subject of an in-toto statement. A working tree has no archive. */
export function statementSubject(release: Release, archiveSha256?: Digest): Resource[] {
  return [
    {
      name: releaseLabel(release),
      digest: { gitTree: release.digest, ...(archiveSha256 && { sha256: archiveSha256 }) },
    },
  ];
}
