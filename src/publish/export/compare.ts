import type { EnvironmentDifference, ReplayedClaim } from '../answers/export.js';
import { claimKey, claimKeyOf } from '../../core/assessment.js';
import { shortDigest } from '../../core/digest.js';
import type { Claim, Result } from '../../core/generated/types.js';
import { groupBy } from '../../core/group.js';
import { dependencyVersion, VERSION } from '../../core/product.js';
import type { SoundExport } from './check.js';
import type { Sessions } from './sessions.js';
import { citedResults } from './summary.js';

type ByClaim = ReadonlyMap<string, readonly Result[]>;

/** The trials that an export's claims cite, by claim. Where a claim ran on several systems, those most like this one. */
export function recordedTrials(sound: SoundExport): ByClaim {
  const trials = sound.assessment.claims
    .flatMap(citedResults(sound))
    .filter(({ arm, reason }) => arm === undefined && reason !== 'harness');
  return new Map([...groupBy(trials, claimKeyOf)].map(([key, own]) => [key, mostAlike(own)]));
}

function mostAlike(trials: readonly Result[]): Result[] {
  const likeness = ({ environment_and_permissions: { os }, host_and_version: { node } }: Result): number =>
    2 * Number(os === process.platform) +
    Number(Number.parseInt(node, 10) === Number.parseInt(process.versions.node, 10));
  const best = trials.reduce((most, trial) => Math.max(most, likeness(trial)), 0);
  return trials.filter((trial) => likeness(trial) === best);
}

export function compareOutcomes(
  recorded: ByClaim,
  results: readonly Result[],
  prompts: { sessions: Sessions; sampled: readonly Claim[] },
): ReplayedClaim[] {
  return [...groupBy(results, claimKeyOf)].map(([key, own]) => {
    const sessions = prompts.sessions.get(key);
    const sampled = prompts.sampled.find((claim) => claimKey(claim) === key);
    const trials = recorded.get(key) ?? [];
    // A session must end as it did itself, whatever the claim's other trials did.
    const others = own.filter((result) => {
      const its = sessions?.[result.trial - 1]?.result;
      return !outcomesOf(its ? [its] : trials).includes(outcomeOf(result));
    });
    const { case_id_or_command, host_and_version } = own[0] as Result;
    const telling = [...others, ...own].find(({ result }) => result !== 'pass');
    return {
      id: case_id_or_command.id,
      host: host_and_version.name,
      recorded: outcomesOf(trials),
      replayed: outcomesOf(own),
      same: sampled && passesEnough(trials, sampled) ? passesEnough(own, sampled) : others.length === 0,
      detail: telling && whatItSaw(telling),
      ...((sessions ?? sampled) && { turns: sessions ? 'recorded' : 'sampled' }),
    };
  });
}

/** A model varies, so a new sample is held to the claim's own bar. */
function passesEnough(results: readonly Result[], { min_pass }: Claim): boolean {
  return results.filter(({ result }) => result === 'pass').length / results.length >= min_pass;
}

function outcomesOf(results: readonly Result[]): string[] {
  return [...new Set(results.map(outcomeOf))].sort();
}

function outcomeOf({ result, reason }: Result): string {
  return reason ? `${result} (${reason})` : result;
}

function whatItSaw({ observed_evidence: { checks, findings, detail } }: Result): string | undefined {
  const check = checks.find(({ ok }) => ok === false);
  if (check) return `${check.what}: expected ${check.expected}, observed ${check.observed}`;
  return findings.find(({ severity }) => severity === 'error')?.message ?? detail;
}

/** Each thing that was not as it had been in any recorded trial of the same claim, once. */
export function compareEnvironments(recorded: ByClaim, results: readonly Result[]): EnvironmentDifference[] {
  const differences = results.flatMap((result) => {
    const before = (recorded.get(claimKeyOf(result)) ?? []).map((trial) => environmentOf(trial));
    return [...environmentOf(result)].flatMap(([what, replayed]) => {
      const values = [...new Set(before.flatMap((environment) => environment.get(what) ?? []))];
      return values.length === 0 || values.includes(replayed)
        ? []
        : [{ what, recorded: values.join(', '), replayed }];
    });
  });
  return [...new Map(differences.map((difference) => [JSON.stringify(difference), difference])).values()];
}

function environmentOf({
  environment_and_permissions: { os, arch, isolation },
  host_and_version: host,
  evidence,
}: Result): Map<string, string> {
  const lockfile = evidence?.['lockfile'];
  return new Map([
    ...Object.entries({ os, arch, node: host.node, isolation, ...host.validators }),
    ...(host.runtime ? [[host.runtime.name, host.runtime.version] as const] : []),
    ...(host.version === null ? [] : [[`host ${host.name}`, host.version] as const]),
    ...(lockfile === undefined ? [] : [['dependencies', `lockfile ${shortDigest(lockfile)}`] as const]),
  ]);
}

/** A stored case names the validators of its day, and those that ran just now are the installed ones. */
export function withInstalledValidators(result: Result, declared: readonly string[]): Result {
  const installed = declared
    .filter((name) => /^(@\w[\w.-]*\/)?\w[\w.-]*$/.test(name))
    .map((name): [string, string] => [name, name === 'proofledger' ? VERSION : dependencyVersion(name)]);
  const { host_and_version: host } = result;
  return {
    ...result,
    host_and_version: { ...host, validators: { ...host.validators, ...Object.fromEntries(installed) } },
  };
}
