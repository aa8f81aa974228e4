import { pathMatcher } from '../checks/path-matcher.js';
import type { Finding, Policy } from '../core/generated/types.js';
import { layerOf } from './behavior.js';
import type { Family } from './config/cases.js';

/** A warning for each family that the gate will call unpaired, if the run has a case of it. */
export function unpairedWarnings(
  families: readonly Family[],
  running: ReadonlySet<string>,
  { waive }: Policy,
): Finding[] {
  const isWaived = pathMatcher(
    waive.filter(({ code = 'unpaired' }) => code === 'unpaired').map((each) => each.case),
  );
  return families.flatMap(({ name, file, cases }) => {
    const own = cases.filter(({ source }) => layerOf(source) === 'behavior');
    const lacking = ['positive', 'negative'].find((kind) => own.every(({ source }) => source.kind !== kind));
    if (!lacking || !own.some(({ id }) => running.has(id) && !isWaived(id))) return [];
    const example = lacking === 'negative' ? 'that bad input is refused' : 'that good input works';
    return {
      code: 'case-unpaired',
      severity: 'warning',
      message: `The family ${name} has no ${lacking} case, so the gate will count it as unpaired.`,
      fix: `Add a case with \`kind: ${lacking}\`, such as one that shows ${example}.`,
      path: file,
    };
  });
}
