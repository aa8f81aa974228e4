import { shortDigest } from '../core/digest.js';
import { releaseLabel } from '../core/subject.js';
import { headlineOf } from './headline.js';
import type { ReportView } from './view.js';
import { describeInterruption, describeTrust, describeWaiver, WHY_PAST } from './wording.js';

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
    ...assessment.layers.map(({ layer, status }) => note(`layer ${layer}`, status)),
    ...assessment.waivers.map((waiver) =>
      note(waiver.used ? 'waiver' : 'unused waiver', `${describeWaiver(waiver)}: ${waiver.reason}`),
    ),
    ...assessment.history.map(({ id, host, why, record }) =>
      note('earlier failure', `${id} on ${host} ${WHY_PAST[why]} (record ${shortDigest(record)})`),
    ),
    ...view.interrupted.map((run) => note('interrupted run', `${run.date}: ${describeInterruption(run)}`)),
    note('verify', view.verifyCommand),
  ];
}
