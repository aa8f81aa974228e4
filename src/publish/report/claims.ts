import { type ClaimStatus, hostOfClaim, type SignedResult, WORST_FIRST } from '../../core/assessment.js';
import type { Finding, Result } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { describeFinding } from './wording.js';
import type { ReportView } from './view.js';

/** A claim beside the records that it cites, oldest first. */
export interface CitedClaim extends ClaimStatus {
  results: SignedResult[];
  baseline: SignedResult[];
}

/** The claims, worst first and otherwise in the order of the plan. */
export function citedClaims({ assessment, results }: ReportView): CitedClaim[] {
  const byId = new Map(results.map((result) => [result.id, result]));
  return assessment.claims
    .map((claim) => {
      const cited = claim.records.flatMap((id) => byId.get(id) ?? []);
      return {
        ...claim,
        results: cited.filter(({ predicate }) => predicate.arm !== 'baseline'),
        baseline: cited.filter(({ predicate }) => predicate.arm === 'baseline'),
      };
    })
    .sort((one, other) => WORST_FIRST.indexOf(one.status) - WORST_FIRST.indexOf(other.status));
}

/** "1 failed, 4 verified". */
export function tally(claims: readonly ClaimStatus[]): string {
  const byStatus = groupBy(claims, ({ status }) => status);
  return WORST_FIRST.filter((status) => byStatus.has(status))
    .map((status) => `${byStatus.get(status)?.length} ${status}`)
    .join(', ');
}

/** The host, then the system and the Node version where the policy requires a matrix. */
export function cellOf({ os, node, ...claim }: ClaimStatus): string[] {
  return [
    hostOfClaim(claim),
    ...(os === undefined ? [] : [os]),
    ...(node === undefined ? [] : [`Node ${node}`]),
  ];
}

/** Where one case's claims lie: "npm × linux, darwin × Node 20" when they fill a grid, and else one by one. */
export function describeCells(claims: readonly ClaimStatus[]): string {
  const cells = claims.map(cellOf);
  const axes = (cells[0] ?? []).map((_, axis) => [...new Set(cells.map((cell) => cell[axis]))]);
  const fillsGrid = axes.reduce((size, { length }) => size * length, 1) === cells.length;
  return fillsGrid
    ? axes.map((axis) => axis.join(', ')).join(' × ')
    : cells.map((cell) => cell.join(' ')).join(', ');
}

export function claimLabel(claim: ClaimStatus): string {
  return `${claim.id} on ${cellOf(claim).join(', ')}`;
}

/** "partial (flaky: 3 of 4)", without saying "failed" twice. */
export function statusAndReason({ status, reason }: ClaimStatus): string {
  return reason.startsWith(status) ? reason : `${status} (${reason})`;
}

/** The status for a place that lists the faults next, so a failure's reason is left out. */
export function statusAboveFaults(claim: CitedClaim): string {
  const isRepeated = claim.status === 'failed' && claim.trials === 1 && faultsOf(claim).length > 0;
  return isRepeated ? claim.status : statusAndReason(claim);
}

/** The record that best explains a claim: the latest failure, else the latest partial result, else the latest. */
export function tellingResult({ results }: CitedClaim): SignedResult | undefined {
  const latest = (outcome: string): SignedResult | undefined =>
    results.findLast(({ predicate }) => predicate.result === outcome);
  return latest('fail') ?? latest('partial') ?? results.at(-1);
}

/** What went wrong in the record that best explains a claim, one sentence each. */
export function faultsOf(claim: CitedClaim): string[] {
  const seen = tellingResult(claim)?.predicate.observed_evidence;
  if (!seen) return [];
  const errors = seen.findings.filter(({ severity }) => severity === 'error');
  return [
    ...errors.map(describeFinding),
    ...(seen.errors_total > errors.length ? [`and ${seen.errors_total - errors.length} more errors`] : []),
    ...seen.checks
      .filter(({ ok }) => ok === false)
      .map(({ what, expected, observed }) => `${what}: expected ${expected}; observed ${observed}`),
    ...(seen.detail === undefined || claim.reason.includes(seen.detail) ? [] : [seen.detail]),
  ];
}

export function untestedOf(claims: readonly ClaimStatus[]): string[] {
  return [...new Set(claims.flatMap(({ untested }) => untested))];
}

/** "3 of 4", or nothing where there were no trials. */
export function trialsOf(claims: readonly CitedClaim[]): string | undefined {
  const sum = (key: 'passed' | 'trials'): number => claims.reduce((total, claim) => total + claim[key], 0);
  return sum('trials') === 0 ? undefined : `${sum('passed')} of ${sum('trials')}`;
}

/** The same count for the trials without the release. */
export function baselineOf(claims: readonly CitedClaim[]): string | undefined {
  const arms = claims.flatMap(({ baseline }) => baseline);
  const passed = arms.filter(({ predicate }) => predicate.result === 'pass');
  return arms.length === 0 ? undefined : `${passed.length} of ${arms.length}`;
}

/** Each dimension that has cases or is required. */
export function byDimension(view: ReportView, claims: readonly CitedClaim[]): [string, CitedClaim[]][] {
  const groups = groupBy(claims, ({ dimension }) => dimension);
  return [...new Set([...groups.keys(), ...(view.policy.require.dimensions ?? [])])]
    .filter((dimension) => dimension !== undefined)
    .map((dimension) => [dimension, groups.get(dimension) ?? []]);
}

/** What ran a result's JavaScript, such as "Node 22.1.0" or "Bun 1.2.0". */
export function runtimeOf({ host_and_version: { node, runtime } }: Result): string {
  const { name, version } = runtime ?? { name: 'node', version: node };
  return `${name.charAt(0).toUpperCase()}${name.slice(1)} ${version}`;
}

/** The same for results that went wrong for one reason. */
export function causeOf({ result, observed_evidence: { findings, checks, detail } }: Result): string {
  const found = findings.map((each) => [each.severity, each.code, each.path, gistOf(each)].join());
  return JSON.stringify([result, [...new Set(found)].sort(), checks.filter(({ ok }) => ok !== true), detail]);
}

/** Each installer, runtime and bundler has its own words for one fault, so those are left out. */
function gistOf({ code, message, fix }: Finding): string | undefined {
  if (code === 'bundle-failed') return message.split(': ')[0];
  return /^load-missing-(package|file)$/.test(code) ? fix : message;
}

/** Groups the claims of one case that have one status for one reason, whatever their hosts. */
export function byCause(claims: readonly CitedClaim[]): [CitedClaim, ...CitedClaim[]][] {
  const keyOf = (claim: CitedClaim): string => {
    const telling = claim.status === 'failed' ? tellingResult(claim)?.predicate : undefined;
    return [claim.id, claim.status, telling ? causeOf(telling) : claim.reason, baselineOf([claim])].join(
      '\n',
    );
  };
  return [...groupBy(claims, keyOf).values()] as [CitedClaim, ...CitedClaim[]][];
}
