import { locateProject } from '../../ecosystems/project.js';
import { type Assessment, isBuiltIn } from '../../core/assessment.js';
import type { Digest, PreviousChoice } from '../../core/generated/types.js';
import type { AssessOptions } from '../../core/options.js';
import type { TrustBasis } from '../../core/trust.js';
import type { GateInput } from '../../gate/input.js';
import { CURRENT_RULES } from '../../gate/rules.js';
import { readCheckpoint } from '../../ledger/growth.js';
import { describeChanges, type FileList, fileListOf } from '../../ledger/records/file-list.js';
import { readJsonEvidence, readReleaseRecords, type ReleaseRecords } from '../../ledger/records/read.js';
import { withScratch } from '../../core/scratch.js';
import { toolVersions, type ToolVersion } from '../../publish/report/tools.js';
import { addComparison } from '../../plan/comparison.js';
import { ECOSYSTEMS } from '../../ecosystems/table.js';
import type { WhatChanged } from '../../publish/answers/release.js';
import { resultsThatCount, whatChanged } from '../../publish/report/changes.js';
import { checkBuilds } from './builds.js';
import { trustFor } from './ledger-access.js';
import { type PlannedRelease, planRelease } from './plan-release.js';
import { recordedPrevious } from './previous.js';

export interface AssessedRelease extends PlannedRelease {
  records: ReleaseRecords;
  input: GateInput;
  assessment: Assessment;
  tools: ToolVersion[];
  buildWarnings: string[];
  trust: TrustBasis;
  now: Date;
  previous: PreviousChoice;
  comparison: WhatChanged;
  /** A folder that lasts as long as the subject's files. */
  scratch: string;
}

/** How many earlier subjects are compared with this one, to say what changed. */
const MOST_COMPARED = 5;
const BUILD_HINT =
  'only `run` and `pack` let a build run, so if the build differs, prove and gate one archive from `pack --out`';

/**
 * Applies the gate to a release and its ledger. The subject's files last until `use` has ended.
 * Its messages name a path of this machine only with `showPaths`, since reports are published.
 */
export async function withAssessedRelease<Answer>(
  options: AssessOptions,
  use: (assessed: AssessedRelease) => Answer | Promise<Answer>,
  { showPaths = false } = {},
): Promise<Answer> {
  const project = await locateProject(options);
  const { advisory } = options;
  const pinned = advisory ? 'anyone' : await trustFor(project, options);
  const since = options.since === undefined ? undefined : await readCheckpoint(options.since, project.cwd);
  return withScratch(async (scratch) => {
    const planned = await planRelease(project, options, { scratch, scripts: false });
    const { claims } = planned.work;
    const { policy } = planned;
    const records = await readReleaseRecords(project.ledger, planned.subject.release, {
      trust: pinned,
      since,
    });
    const previous = await recordedPrevious(planned, records.plans, { ...options, scratch, scripts: false });
    addComparison(planned.work, ECOSYSTEMS, previous);
    const now = new Date();
    const changes = await changesSince(planned, records);
    const { release, staleBuilds, warnings: buildWarnings } = await checkBuilds(planned, records);
    const place = showPaths ? project.dir : 'the folder that was assessed';
    const noCasesIn = lacksCases(planned) ? place : undefined;
    const input = { ...records, release, policy, claims, now, advisory, changes, staleBuilds, noCasesIn };
    const assessment = CURRENT_RULES.assess(input);
    const tools = toolVersions(assessment.claims, records.results, [planned.work]);
    const trust: TrustBasis =
      pinned === 'anyone' ? { advisory: true } : { advisory: false, source: pinned.source };
    const comparison = whatChanged(previous, resultsThatCount(assessment, records.results));
    return use({
      ...planned,
      subject: { ...planned.subject, release },
      records,
      input,
      assessment,
      tools,
      buildWarnings,
      trust,
      now,
      previous,
      comparison,
      scratch,
    });
  });
}

async function changesSince(
  planned: PlannedRelease,
  { plans, reading }: ReleaseRecords,
): Promise<Map<Digest, string>> {
  const { subject, project } = planned;
  const lists = new Map(
    plans
      .filter(({ predicate }) => predicate.subject.digest !== subject.release.digest)
      .slice(-MOST_COMPARED)
      .map(({ predicate }) => [predicate.subject.digest, predicate.evidence['files']]),
  );
  const changes = new Map<Digest, string>();
  for (const [digest, list] of lists) {
    const before = await readJsonEvidence<FileList>(project.ledger, list, reading);
    const described = before ? describeChanges(before, fileListOf(subject.files)) : '';
    changes.set(digest, [described, subject.isBuilt && BUILD_HINT].filter(Boolean).join('; '));
  }
  return changes;
}

/** With neither a config nor a case file, the command may have been run in the wrong folder. */
function lacksCases({ project, work, omitted }: PlannedRelease): boolean {
  const ids = [...work.claims.map(({ id }) => id), ...omitted.cases];
  return project.configFile === undefined && ids.every(isBuiltIn);
}
