import type { RunAnswer } from '../publish/answers/release.js';
import { ECOSYSTEMS } from '../ecosystems/table.js';
import { locateProject } from '../ecosystems/project.js';
import { claimKey, claimKeyOf, countTrials, RELEASE_LAYERS } from '../core/assessment.js';
import { type ErrorFields, ProofError } from '../core/errors.js';
import type { Claim, Policy, Result } from '../core/generated/types.js';
import { groupBy } from '../core/group.js';
import { requireCount } from '../core/option-checks.js';
import type { IsolationChoice, ReleaseOptions, Selection, SignOptions } from '../core/options.js';
import type { RunEvent } from '../core/run-events.js';
import { count } from '../core/text.js';
import { isWaived } from '../gate/rules.js';
import { openWriter } from '../ledger/writer.js';
import { execute, harnessFault } from '../run/execute.js';
import { checkSelection, selectTrials, type Trial } from '../run/select.js';
import { openRunEnvironment } from '../run/environment.js';
import { withScratch } from '../core/scratch.js';
import { loadSigner } from '../ledger/signing/signer.js';
import { comparingHosts } from '../ecosystems/compare/host.js';
import { addComparison } from '../plan/comparison.js';
import { unpairedWarnings } from '../plan/pairs.js';
import { whatChanged } from '../publish/report/changes.js';
import { refuseSecretsInCases } from './shared/case-secrets.js';
import { type PlannedRelease, planRelease } from './shared/plan-release.js';
import { loadPrevious } from './shared/previous.js';
import { updateSnapshots } from './shared/update-snapshots.js';

export interface RunOptions extends ReleaseOptions, Selection, SignOptions {
  /** How many cases run at once. Default: one for each core. */
  jobs?: number;
  /** Default `auto`: the best that works. */
  isolation?: IsolationChoice;
  /** Leave the workspaces for debugging. */
  keep?: boolean;
  /** List what would run, and run and record nothing. */
  dryRun?: boolean;
  /** Write the cases' snapshot files from what they observe, and record nothing. */
  update?: boolean;
  /** False tries everything and stores nothing: no ledger is opened, and no key is needed. */
  record?: boolean;
  onEvent?: (event: RunEvent) => void;
}

/**
 * Runs a release's cases and appends the results. Once there is a plan, a broken harness or an abort does not
 * reject: it is the answer's `error`, beside what was done.
 */
export async function run(options: RunOptions = {}): Promise<RunAnswer> {
  checkSelection(options);
  requireCount('jobs', options.jobs);
  const project = await locateProject(options);
  const keep = options.keep === true && !options.dryRun;
  return withScratch(async (scratch) => {
    const loading = { scratch, scripts: !options.dryRun };
    const release = await planRelease(project, options, loading);
    const { choice, previous } = await loadPrevious(release, { ...options, ...loading });
    if (choice) addComparison(release.work, ECOSYSTEMS, choice);
    const { trials, skipped } = selectTrials(release.work.claims, options);
    const outline = { ...outlineOf(release, trials), skipped };
    const running = new Set(trials.map(({ claim }) => claim.id));
    const unpaired = unpairedWarnings(release.cases.families, running, release.policy);
    outline.warnings.push(...unpaired);
    if (options.dryRun) return outline;
    for (const { message } of unpaired) options.onEvent?.({ type: 'warning', message });

    const { subject, companions, work, models, hostPaths, policy } = release;
    const { isolation, signal, onEvent, jobs, shard } = options;
    const places = {
      scratch,
      projectDir: project.dir,
      hidden: [project.cwd, project.ledger, project.stateFolder],
    };
    const environment = await openRunEnvironment({
      ecosystems: ECOSYSTEMS,
      subject,
      companions,
      work,
      models,
      comparing: previous && comparingHosts(previous),
      hostPaths,
      ...places,
      isolation,
      keep,
      signal,
      onEvent,
    });
    const updated = options.update ? await updateSnapshots(release, trials, environment, options) : undefined;
    const isRecorded = options.record !== false && !updated;
    if (isRecorded) await refuseSecretsInCases(release, environment.mask);
    const writer = isRecorded ? await openWriter(project.ledger, await loadSigner(options.as)) : undefined;
    const request = {
      subject,
      companions,
      previous: choice,
      policy,
      work,
      trials,
      shard,
      hasConfig: project.configFile !== undefined,
    };
    const { run: id, results } = await execute(request, environment, { writer, jobs, signal, onEvent });

    const claimed = resultsByClaim(work.claims, results);
    const hasFailed = claimed.some(isFailed);
    const fault = hasFailed ? undefined : harnessFault(results);
    const error = signal?.aborted ? interruption(signal, results, trials) : fault;
    return {
      ...outline,
      ok: !hasFailed && !error,
      records: results,
      comparison: choice && whatChanged(choice, results),
      waived: waivedIn(claimed, policy),
      run: writer ? id : null,
      recorded: writer ? undefined : false,
      updated,
      kept: keep ? scratch : undefined,
      error,
    };
  }, keep);
}

function outlineOf(
  { subject, work, project, cases, otherHosts }: PlannedRelease,
  trials: readonly Trial[],
): Omit<RunAnswer, 'skipped'> {
  const byClaim = groupBy(
    trials.filter(({ arm }) => arm === 'subject'),
    ({ claim }) => claim,
  );
  return {
    ok: true,
    subject: subject.release,
    records: [],
    waived: [],
    planned: [...byClaim].map(([{ id, layer, host, host_version, min_pass }, own]) => ({
      id,
      layer,
      host,
      host_version,
      trials: own.length,
      min_pass,
    })),
    empty_layers: RELEASE_LAYERS.filter((layer) => !work.claims.some((claim) => claim.layer === layer)),
    other_hosts: otherHosts.length > 0 ? otherHosts : undefined,
    warnings: [...subject.warnings, ...cases.warnings],
    run: null,
    ledger: project.ledger,
  };
}

type Claimed = [Claim, Result[]];

function resultsByClaim(claims: readonly Claim[], results: readonly Result[]): Claimed[] {
  const byKey = groupBy(
    results.filter(({ arm }) => arm === undefined),
    claimKeyOf,
  );
  return claims.map((claim) => [claim, byKey.get(claimKey(claim)) ?? []]);
}

/** A case fails when fewer of its trials pass than its `min_pass` asks for. A waiver is the gate's business. */
function isFailed([claim, own]: Claimed): boolean {
  return !countTrials(own, claim.min_pass).meetsMinPass || own.some(({ reason }) => reason === 'vacuous');
}

function waivedIn(claimed: readonly Claimed[], { waive }: Policy): string[] {
  const waived = claimed.filter(isFailed).filter(([claim, own]) => isWaived(claim, own, waive));
  return [...new Set(waived.map(([{ id }]) => id))];
}

function interruption(
  { reason }: AbortSignal,
  results: readonly Result[],
  trials: readonly Trial[],
): ErrorFields {
  return {
    code: 'interrupted',
    message: `${reason instanceof ProofError ? reason.message : 'interrupted'}, after ${results.length} of ${count(trials.length, 'result')}`,
    next: 'Run again to finish. A ledger shows such a run as interrupted.',
  };
}
