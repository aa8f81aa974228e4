import { existsSync, statSync } from 'node:fs';
import { copyFile, mkdir, rename, rm } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import type { PackAnswer } from '../publish/answers/release.js';
import { loadCases } from '../plan/config/cases.js';
import { locateProject } from '../ecosystems/project.js';
import { ProofError } from '../core/errors.js';
import type { PlaceOptions } from '../core/options.js';
import { withScratch } from '../core/scratch.js';
import { ARCHIVE_ENDING } from '../subject/spec.js';
import { notePackedBuild } from './shared/builds.js';
import { loadProjectSubject } from './shared/load-subject.js';

export interface PackOptions extends PlaceOptions {
  /** A folder (the default is `.`), a .tgz, `npm:NAME@VERSION` or `git+URL#REF`. */
  subject?: string;
  /** The archive to write. */
  out: string;
  signal?: AbortSignal;
}

/** Writes the subject's archive, so that every CI job and the publish step use the same bytes. */
export async function pack(options: PackOptions): Promise<PackAnswer> {
  const project = await locateProject(options);
  const cases = await loadCases(project);
  const out = resolve(project.cwd, options.out);
  checkTarget(out, options.out);

  return withScratch(async (scratch) => {
    const loading = { subject: options.subject, signal: options.signal, scratch, scripts: true };
    const subject = await loadProjectSubject(project, cases, loading);
    await replaceWithCopy(out, subject.archive);
    await notePackedBuild(subject);
    return {
      subject: subject.release,
      out,
      sha256: subject.archiveSha256,
      files: subject.files.size,
      left_out: [...subject.leftOut],
      warnings: [...subject.warnings],
    };
  });
}

function checkTarget(out: string, shownAs: string): void {
  const next = 'Name the archive itself, such as --out release.tgz.';
  if (/[\\/]$/.test(shownAs) || statSync(out, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ProofError('usage', `--out ${shownAs} is a folder`, next);
  }
  if (existsSync(out) && statSync(out).size > 0 && !ARCHIVE_ENDING.test(out)) {
    throw new ProofError(
      'usage',
      `--out ${shownAs} would replace a file that is not named as an archive`,
      next,
    );
  }
}

/** A reader sees the old archive or the new one, never half of it. */
async function replaceWithCopy(out: string, archive: string): Promise<void> {
  const partial = `${out}.${process.pid}.partial`;
  await mkdir(dirname(out), { recursive: true });
  try {
    await copyFile(archive, partial);
    await rename(partial, out);
  } finally {
    await rm(partial, { force: true });
  }
}
