import type { GateAnswer } from '../publish/answers/release.js';
import { placeOf } from '../publish/report/wording.js';
import type { AssessOptions } from '../core/options.js';
import { type AssessedRelease, withAssessedRelease } from './shared/assess-release.js';
import { blindSpots } from './shared/gate-warnings.js';
import { bumpAdvice, mayNeedBump } from './shared/sibling-warnings.js';

export type GateOptions = AssessOptions;

const BUILDS_AGAIN =
  'this judged the last build, and publishing the folder builds again. To ship these very bytes, use `proofledger publish`.';

/** Says whether the ledger supports every required claim for these bytes. It runs no case. */
export function gate(options: GateOptions = {}): Promise<GateAnswer> {
  return withAssessedRelease(options, gateAnswerOf, { showPaths: true });
}

export function gateAnswerOf(assessed: AssessedRelease): GateAnswer {
  const { subject, project, assessment, records, trust, omitted } = assessed;
  const { ok, ...statuses } = assessment;
  const { intact, trusted, findings, checkpoint } = records.reading;
  return {
    ok,
    subject: subject.release,
    ...statuses,
    omitted,
    comparison: assessed.comparison,
    tools: assessed.tools,
    warnings: [
      ...assessed.cases.warnings.map((warning) => `${placeOf(warning)}: ${warning.message}`),
      ...(ok && subject.isBuilt ? [BUILDS_AGAIN] : []),
      ...(ok ? blindSpots(assessed) : publishedSiblings(assessed)),
    ],
    interrupted: records.interrupted,
    ledger: project.ledger,
    intact,
    trusted,
    trust,
    findings,
    checkpoint,
  };
}

function publishedSiblings({ subject: { fromRegistry = [] }, assessment }: AssessedRelease): string[] {
  const hasFailed = assessment.claims.some(({ status, layer }) => status === 'failed' && layer !== 'package');
  return hasFailed ? fromRegistry.map((label) => `${mayNeedBump(label)} ${bumpAdvice(label)}`) : [];
}
