import type { ModelUsed, Result } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { releaseLabel } from '../../core/subject.js';
import { type CitedClaim, runtimeOf } from './claims.js';
import { describeTools } from './tools.js';
import { describeReadBack } from './read-back.js';
import type { ReportView } from './view.js';

/** Where the current results were made, as pairs of a label and a value. */
export function describeSetting(
  { readBacks, companions, tools = [] }: ReportView,
  claims: readonly CitedClaim[],
): [string, string][] {
  const results = claims.flatMap((claim) => claim.results.map(({ predicate }) => predicate));
  const distinct = (describe: (result: Result) => string | false): string =>
    [...new Set(results.map(describe).filter((text) => text !== false))].sort().join(', ');
  const machines = [...groupBy(results, (result) => describeMachine(result, '')).values()].map((own) =>
    describeMachine(own[0] as Result, [...new Set(own.map(runtimeOf))].sort().join(', ')),
  );
  const setting: [string, string][] = [
    [
      'Hosts',
      distinct(
        ({ host_and_version: { name, version } }) =>
          name !== 'tree' && version !== null && `${name} ${version}`,
      ),
    ],
    ['With', companions.map(releaseLabel).join(', ')],
    ['Tools', describeTools(tools)],
    ['Ran on', machines.sort().join('; ')],
    ['Models', distinct(({ model_if_relevant: model }) => model !== null && describeModel(model))],
    ['Read back', readBacks.map(describeReadBack).join('; then ')],
  ];
  return setting.filter(([, value]) => value !== '');
}

export function describeModel({ name, endpoint }: ModelUsed): string {
  return endpoint === 'scripted' ? 'a script, in place of a real model' : `${name} (${endpoint})`;
}

function describeMachine({ environment_and_permissions: where }: Result, runtimes: string): string {
  const isolation =
    where.isolation === 'bubblewrap' ? 'in a bubblewrap sandbox' : 'with files and network not confined';
  return `${where.os} ${where.arch}, ${runtimes}, ${isolation}`;
}
