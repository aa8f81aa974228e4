import { copyFile, mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import type { ReadBack } from '../../core/generated/types.js';
import type { AssessOptions } from '../../core/options.js';
import type { Subject } from '../../core/subject.js';
import type { Outgoing, Upload } from '../../ecosystems/npm/publish/upload.js';
import { readManifest } from '../../ecosystems/npm/read/manifest.js';
import { installedWith } from '../../ecosystems/npm/read/member-graph.js';
import type { Project } from '../../plan/config/project.js';
import type { GateAnswer } from '../../publish/answers/release.js';
import { gateAnswerOf } from '../gate.js';
import { type AssessedRelease, withAssessedRelease } from '../shared/assess-release.js';
import { isLocal } from '../shared/published-siblings.js';

/** A package that may be published, with the gate's decision on its very archive. */
export interface Candidate {
  upload: Upload;
  project: Project;
  gate: GateAnswer;
  /** The dependencies and required peers that were installed from this machine when it was proved. */
  siblings: Outgoing[];
  /** What the ledger already holds on these bytes. */
  readBacks: ReadBack[];
}

/** Packs and assesses one package. Its archive is kept below `scratch`, since packing again may give other bytes. */
export function candidateOf(
  options: AssessOptions,
  npmArgs: readonly string[],
  scratch: string,
): Promise<Candidate> {
  async function keep(assessed: AssessedRelease): Promise<Candidate> {
    const { subject, project, records } = assessed;
    const outgoing = (each: Subject): Outgoing => ({
      release: each.release,
      files: each.files,
      manifest: each.isNpmPackage ? readManifest(each) : undefined,
      projectDir: project.dir,
      npmArgs,
      signal: options.signal,
    });
    const archive = join(await mkdtemp(join(scratch, 'release-')), 'release.tgz');
    await copyFile(subject.archive, archive);
    return {
      upload: { ...outgoing(subject), archive, archiveSha256: subject.archiveSha256 },
      project,
      gate: gateAnswerOf(assessed),
      siblings: localDependencies(assessed).map(outgoing),
      readBacks: records.readBacks,
    };
  }
  return withAssessedRelease({ ...options, advisory: false }, keep, { showPaths: true });
}

function localDependencies({ subject, companions }: AssessedRelease): Subject[] {
  const needed = new Set(
    [subject, ...companions].flatMap((each) => [...installedWith(readManifest(each) ?? {}).keys()]),
  );
  return companions.filter((each) => needed.has(each.release.name) && isLocal(each));
}
