import { resolve } from 'node:path';
import type { ReplayAnswer, ReplayedClaim } from '../publish/answers/export.js';
import { claimKey, claimKeyOf } from '../core/assessment.js';
import { ProofError } from '../core/errors.js';
import type { Case, Claim, Model, Result, Work } from '../core/generated/types.js';
import { listOf, requireCount, requireOneOf } from '../core/option-checks.js';
import { type Grants, ISOLATION_CHOICES, type IsolationChoice, type OneOrMore } from '../core/options.js';
import type { RunEvent, Skipped } from '../core/run-events.js';
import { count } from '../core/text.js';
import { needsModel } from '../plan/behavior.js';
import { checkExport } from '../publish/export/check.js';
import {
  compareEnvironments,
  compareOutcomes,
  recordedTrials,
  withInstalledValidators,
} from '../publish/export/compare.js';
import { dependenciesMoved, installsBehind, type Outputs } from '../publish/export/dependencies.js';
import { compareHeld } from '../publish/export/held-subject.js';
import { recordedWork } from '../publish/export/recorded-work.js';
import { recordedSessions, type Sessions, withSessions } from '../publish/export/sessions.js';
import { notAnExport, openSource } from '../publish/export/source.js';
import { untrustedInExport } from '../publish/export/trust.js';
import { ECOSYSTEMS } from '../ecosystems/table.js';
import { execute, type Execution, harnessFault } from '../run/execute.js';
import { filterOf, selectTrials, type Trial } from '../run/select.js';
import { openRunEnvironment, type RunEnvironmentOptions } from '../run/environment.js';
import { withScratch } from '../core/scratch.js';
import { resolveTrust } from '../ledger/signing/trust.js';
import { comparingHosts } from '../ecosystems/compare/host.js';
import { auditorModel, type ModelOptions, modelsFor } from './shared/auditor-model.js';
import { openNamedProof } from './shared/named-proof.js';

export interface ReplayOptions extends Grants, ModelOptions {
  /** An export: a folder, a .tgz or the URL of one. `npm:NAME@VERSION` means the export that the package names. */
  source: string;
  /** Only the cases whose id, or family, matches one of these globs. */
  only?: OneOrMore;
  /** The commands are a stranger's, so `auto` means bubblewrap here, and `process` has to be asked for. */
  isolation?: IsolationChoice;
  /** Run nothing unless one of these keys vouches for the export. Default: any signer will do. */
  trust?: OneOrMore;
  /** How many cases run at once. Default: one for each core. */
  jobs?: number;
  cwd?: string;
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
}

/** Runs an export's recorded cases again on its subject, and compares. It writes no ledger, and needs no key. */
export async function replay(options: ReplayOptions): Promise<ReplayAnswer> {
  const { jobs, signal, onEvent } = options;
  requireCount('jobs', jobs);
  requireOneOf('isolation', options.isolation ?? 'auto', ISOLATION_CHOICES);
  const model = auditorModel(options);
  const cwd = resolve(options.cwd ?? '.');
  return withScratch(async (scratch) => {
    const opening = { cwd, scratch, signal };
    const { source, held } = options.source.startsWith('npm:')
      ? await openNamedProof(options.source, opening)
      : { source: await openSource(options.source, opening), held: undefined };
    if (!source.isExport) throw notAnExport(source);
    const { dir, shownAs } = source;
    const keys = listOf(options.trust);
    const trust = keys && (await resolveTrust({ keys, dir: cwd }));
    const { findings, sound } = await checkExport(dir, { trust: 'anyone', scratch, signal });
    if (sound && trust) findings.push(...untrustedInExport(sound.basis, sound.records.reading.head, trust));
    const mismatch = sound && held && (await compareHeld(dir, sound, held)).mismatch;
    if (mismatch) findings.push(mismatch);
    const outline = {
      intact: sound !== undefined,
      supported: sound?.assessment.ok ?? false,
      subject: sound?.basis.release ?? null,
      findings,
    };
    if (!sound || findings.length > 0)
      return { ok: false, ...outline, claims: [], skipped: [], environment: [], dependencies: [] };

    const { subject, companions, basis } = sound;
    const recorded = recordedTrials(sound);
    const sessions: Sessions = model ? new Map() : await recordedSessions(dir, sound, recorded);
    const isAnswered = (claim: Claim): boolean => model !== undefined || sessions.has(claimKey(claim));
    const { work, skipped: unfit } = recordedWork(sound, recorded, options, isAnswered);
    const isWanted = filterOf(basis.claims, { only: options.only });
    const wanted = new Set(basis.claims.filter(isWanted).map(({ id }) => id));
    const selected = selectTrials(work.claims.filter(isWanted));
    const skipped = [...unfit.filter(({ id }) => wanted.has(id)), ...selected.skipped];
    const sampled = work.claims.filter(
      (claim) => model && isWanted(claim) && needsModel(work.cases[claim.case] as Case),
    );
    if (selected.trials.length === 0) {
      const why = skipped[0] ? `: for ${skipped[0].id}, ${skipped[0].reason}` : '';
      throw new ProofError(
        'nothing-selected',
        `no case of ${shownAs} can be replayed here${why}`,
        '`proofledger audit` shows what it recorded.',
      );
    }

    const [previous, earlier] = sound.previous;
    const environment = await openReplayEnvironment({
      ...options,
      ecosystems: ECOSYSTEMS,
      subject,
      companions,
      work,
      models: modelsFor(sampled, model),
      scratch,
      projectDir: cwd,
      comparing:
        previous &&
        comparingHosts({ subject: previous, isNamed: true, earlier: () => Promise.resolve(earlier) }),
    });
    const outputs: Outputs = new Map();
    function keepOutputs(event: RunEvent): void {
      if (event.type === 'finished') outputs.set(claimKeyOf(event.result), event.output);
      onEvent?.(event);
    }
    const perform = (trials: readonly Trial[]): Promise<Execution> =>
      execute({ subject, policy: basis.policy, work, trials }, environment, {
        jobs,
        signal,
        onEvent: keepOutputs,
      });
    const { results } = await perform(withSessions(selected.trials, sessions));
    signal?.throwIfAborted();
    // A broken harness says nothing about the release, so its results are not compared.
    const decided = results
      .filter(({ reason }) => reason !== 'harness')
      .map((result) => asRunHere(result, work));
    const claims = compareOutcomes(recorded, decided, { sessions, sampled });
    const isSame = claims.every(({ same }) => same);
    // With --only, the case that lists what an install resolved may not have run.
    const installs = isSame ? [] : installsBehind(work.claims, recorded, outputs);
    if (installs.length > 0) await perform(selectTrials(installs, {}).trials);
    const broken = results.filter(({ reason }) => reason === 'harness');
    return {
      ok: isSame && broken.length === 0,
      ...outline,
      claims,
      skipped: [...skipped, ...broken.map(asSkipped)],
      environment: compareEnvironments(recorded, decided),
      dependencies: await dependenciesMoved({ dir, sound, recorded, outputs }),
      note: noteOnPrompts(claims, model),
      error: isSame ? harnessFault(results) : undefined,
    };
  });
}

function noteOnPrompts(claims: readonly ReplayedClaim[], model?: Model): string | undefined {
  const { length } = claims.filter(({ turns }) => turns);
  if (length === 0) return undefined;
  return model
    ? `Your model ${model.name} was sampled for ${count(length, 'claim')}. Models vary, so a difference need not be a fault of the release.`
    : `The recorded turns were played for ${count(length, 'claim')}. This shows what the session did, and not that a model would do so again.`;
}

async function openReplayEnvironment(options: RunEnvironmentOptions): ReturnType<typeof openRunEnvironment> {
  if (options.isolation === 'process') return openRunEnvironment(options);
  return openRunEnvironment({ ...options, isolation: 'bubblewrap' }).catch((error: unknown) => {
    if (!(error instanceof ProofError)) throw error;
    const next = `${error.next} Or pass --isolation process, which lets them reach your files and network.`;
    throw new ProofError(error.code, `replay runs a stranger's commands, and ${error.message}`, next);
  });
}

function asRunHere(result: Result, { cases }: Work): Result {
  const steps = cases[result.case_id_or_command.digest]?.steps ?? [];
  return withInstalledValidators(
    result,
    steps.flatMap((step) => Object.keys(('validators' in step && step.validators) || {})),
  );
}

function asSkipped({
  case_id_or_command: { id },
  host_and_version: { name },
  observed_evidence,
}: Result): Skipped {
  return { id, host: name, reason: `the harness broke: ${observed_evidence.detail}` };
}
