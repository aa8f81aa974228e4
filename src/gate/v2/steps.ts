import { isBuiltIn } from '../../core/assessment.js';
import type { Result } from '../../core/generated/types.js';
import { type GateInput, isInCell } from '../input.js';
import { whyItFailed } from '../v1/claim-status.js';
import { type Steps, STEPS as V1 } from '../v1/steps.js';

/** How far the clock of one machine may run ahead of another's. */
const CLOCK_DRIFT_MS = 15 * 60 * 1000;

export const STEPS: Steps = {
  systemsRunOn: (input) =>
    V1.systemsRunOn({ ...input, results: input.results.filter(({ trusted }) => trusted) }),

  // It has to be verified, or else keep the gate shut by itself.
  completesPair: ({ statuses }) => statuses.some(({ status, blocks }) => status === 'verified' || blocks),

  nodesFor: (claim, input) => (claim.any_node ? [] : V1.nodesFor(claim, input)),

  // The host `node` runs npm's cases on another Node.
  standIns: ({ case: digest, node_setups }, cell, { results }) =>
    node_setups === undefined || cell.node === undefined
      ? []
      : results.filter(
          ({
            predicate: { case_id_or_command, host_and_version: host, environment_and_permissions: where },
          }) =>
            case_id_or_command.digest === digest &&
            node_setups.includes(host.setup) &&
            isInCell({ os: where.os, node: host.node }, cell),
        ),

  objectionToPass(pass, input) {
    const { date, release_or_commit, host_and_version } = pass.predicate;
    const used = [release_or_commit.digest, ...(host_and_version.with ?? [])];
    const staleBuild = used.map((digest) => input.staleBuilds?.[digest]).find(Boolean);
    if (staleBuild) return `stale: ${staleBuild}`;
    if (input.policy.require.max_age !== undefined && isInFuture(pass.predicate, input))
      return `stale: its pass is dated ${date}, in the future, so max_age cannot be checked. Set the clock, and run again`;
    return V1.objectionToPass(pass, input);
  },

  // These two say what one machine could not show, such as a Node that the package rules out.
  replaces: (later, earlier) =>
    V1.replaces(later, earlier) ||
    (later.result === 'pass' && ['not-shown', 'network'].includes(earlier.record.reason ?? '')),

  // A date in the future is wrong, so then the order in the ledger decides.
  isLater(one, other, input) {
    if (!isInFuture(one, input) && !isInFuture(other, input)) return V1.isLater(one, other, input);
    const placeOf = (result: Result): number =>
      input.results.findIndex(({ predicate }) => predicate === result);
    return placeOf(one) > placeOf(other);
  },

  // A claim states its host's version only where there are several, so the results are asked too.
  namesHost(host, claim, trials) {
    if (!host.startsWith(`${claim.host}@`)) return host === claim.host;
    const wanted = host.slice(claim.host.length + 1);
    const fits = (version?: string | null): boolean =>
      version === wanted || `${version?.match(/\d[\w.+-]*/)?.[0]}.`.startsWith(`${wanted}.`);
    const faulty = trials.filter(({ result }) => result !== 'pass');
    const seen = (faulty.length > 0 ? faulty : trials).map(({ record }) => record.host_and_version.version);
    return fits(claim.host_version) || (seen.length > 0 && seen.every(fits));
  },

  adviceOnFlaky({ id }, failures) {
    const lasting = failures.findLast(({ record }) => !isTransient(record));
    if (!lasting) return '. The registry did not serve a dependency. Once it does, run again';
    const accept = isBuiltIn(id) ? 'waive it' : 'waive it, or give the case `trials` and `min_pass`';
    return `, and one failed: ${whyItFailed(lasting).replace(/\.$/, '')}. More runs will not clear that. Fix the cause in the release or the case, and run again; to accept it, ${accept}`;
  },
};

/** Whether a result failed only on what a registry said that day. */
export function isTransient({
  result,
  observed_evidence: { checks, findings, errors_total },
}: Result): boolean {
  const transient = findings.filter((finding) => finding.severity === 'error' && finding.transient);
  const hasFailedCheck = checks.some(({ ok }) => ok === false);
  return result === 'fail' && !hasFailedCheck && transient.length > 0 && transient.length >= errors_total;
}

function isInFuture({ date }: Result, { now }: GateInput): boolean {
  return Date.parse(date) > now.getTime() + CLOCK_DRIFT_MS;
}
