import { shortDigest } from '../../core/digest.js';
import { releaseLabel } from '../../core/subject.js';
import { headlineOf } from './headline.js';
import { toolsSentence } from './tools.js';
import { describeReadBack } from './read-back.js';
import type { ReportView } from './view.js';
import {
  describeInterruption,
  describeOmitted,
  describeTrust,
  describeWaiver,
  describePastFailure,
} from './wording.js';
import { changeLists } from './changes.js';

/** What JUnit and TAP have no test for, as pairs of a name and a value. */
export function notesOf(view: ReportView): [string, string][] {
  const { release, assessment, ledger } = view;
  const { title, summary } = headlineOf(view);
  const note = (name: string, value: string): [string, string] => [name, value];
  return [
    note('verdict', `${title}. ${summary}`),
    note('release', releaseLabel(release)),
    note('digest', release.digest),
    note('signer', ledger?.signer ?? 'none'),
    note('trust', describeTrust(view)),
    note('evaluated', view.evaluatedAt),
    ...toolsSentence(view.tools ?? []).map((sentence) => note('tools', sentence)),
    ...assessment.layers.map(({ layer, status }) => note(`layer ${layer}`, status)),
    ...assessment.waivers.map((waiver) =>
      note(waiver.used ? 'waiver' : 'unused waiver', `${describeWaiver(waiver)}: ${waiver.reason}`),
    ),
    ...assessment.history.map(({ id, host, record, ...failure }) =>
      note(
        'earlier failure',
        `${id} on ${host} ${describePastFailure(failure)} (record ${shortDigest(record)})`,
      ),
    ),
    ...view.readBacks.map((seen) => note('read back', describeReadBack(seen))),
    ...view.interrupted.map((run) => note('interrupted run', `${run.date}: ${describeInterruption(run)}`)),
    ...view.withheld.map(({ digest, reason }) => note('withheld', `${shortDigest(digest)}: ${reason}`)),
    ...(view.comparison ? [note('what changed', view.comparison.summary)] : []),
    ...changeLists(view.comparison).flatMap(([heading, lines]) =>
      lines.map((line) => note(heading.toLowerCase(), line)),
    ),
    note('verify', view.verifyCommand),
  ];
}

/** A test about the gate itself, not about a claim. One with a `skipReason` neither passes nor fails. */
export interface GateTest {
  type: 'unmet' | 'advisory' | 'omitted';
  name: string;
  skipReason?: string;
}

/** The reasons, besides its claims, why a release is not proved. A report with no test at all would read as a pass. */
export function gateTestsOf({ assessment: { claims, unmet }, omitted, trust }: ReportView): GateTest[] {
  const lacking = claims.length === 0 ? [...unmet, 'There are no claims.'] : unmet;
  const tests = lacking.map((what): GateTest => ({ type: 'unmet', name: `requirement: ${what}` }));
  const omission = describeOmitted(omitted);
  if (trust.advisory)
    tests.push({
      type: 'advisory',
      name: 'the signer is trusted',
      skipReason: 'advisory: any signer was accepted',
    });
  if (omission) tests.push({ type: 'omitted', name: 'every host was judged', skipReason: omission });
  return tests;
}
