import { describeExpectations } from '../checks/evaluate.js';
import { sha256 } from '../core/digest.js';
import type {
  Case,
  Comparison,
  Digest,
  Isolation,
  Release,
  Result,
  Setup,
  Step,
  Tokens,
} from '../core/generated/types.js';
import type { Resource } from '../ledger/entry.js';
import { fitsInRecord } from '../ledger/statement.js';
import { commandLine } from '../core/process/shell.js';
import { shortened } from '../ledger/records/fit.js';
import { keptFindings, keptOutputs } from '../ledger/records/observed.js';
import type { Cleaner } from '../core/redact/cleaner.js';
import { mapTexts } from '../core/json.js';
import type { Attempt } from './attempt.js';
import type { Controlled } from './control.js';
import type { Trial } from './select.js';

/** What every result of one run has in common. */
export interface RunFacts {
  /** The plan's id. */
  run: Digest;
  release: Release;
  resources: readonly Resource[];
  isolation: Isolation;
  clean: Cleaner;
}

export interface PerformedCase extends Attempt, Controlled {
  testCase: Case;
  durationMs: number;
}

export type FinishedTrial = Trial & PerformedCase & { setup: Setup };

/** A result, with the texts of the evidence files that it names, by label. */
export interface Recordable {
  result: Result;
  texts: Record<string, string>;
}

/** Turns a trial into what the ledger keeps of it: cleaned, and cut to fit a record. */
export function recordableOf(trial: FinishedTrial, facts: RunFacts): Recordable {
  const outputs = keptOutputs(trial.testCase, trial.steps, facts.clean);
  const texts = Object.fromEntries(outputs.map(({ stored, text }) => [stored.name, text]));
  const whole = resultOf(trial, facts);
  whole.observed_evidence.output = outputs.map(({ stored }) => stored);

  const fits = (predicate: Result): boolean =>
    fitsInRecord({ type: 'result', subject: facts.resources, predicate });
  const result = naming(whole, texts);
  if (fits(result)) return { result, texts };
  const { findings } = whole.observed_evidence;
  const more = findings.length > 0 ? { ...texts, findings: JSON.stringify(findings) } : texts;
  return { result: shortened(naming(whole, more), fits), texts: more };
}

function naming(result: Result, texts: Record<string, string>): Result {
  const files = Object.entries(texts).map(([label, text]): [string, Digest] => [label, sha256(text)]);
  return files.length === 0 ? result : { ...result, evidence: Object.fromEntries(files) };
}

function resultOf(trial: FinishedTrial, { run, release, isolation, clean }: RunFacts): Result {
  const { claim, testCase, setup, outcome, environment } = trial;
  const { partialReason } = outcome;
  const findings = keptFindings(outcome.findings, clean);
  const untested = [...testCase.untested, ...outcome.untested, ...(environment?.untested ?? [])];
  return {
    release_or_commit: release,
    date: new Date().toISOString(),
    host_and_version: {
      name: claim.host,
      version: environment?.version ? clean(environment.version) : null,
      node: environment?.runtime?.name === 'node' ? environment.runtime.version : process.versions.node,
      runtime: environment?.runtime,
      validators: validatorsOf(trial, clean),
      with: setup.with,
      setup: claim.setup,
    },
    model_if_relevant: environment?.model ?? null,
    environment_and_permissions: {
      os: process.platform,
      arch: process.arch,
      isolation: environment?.isolation ?? isolation,
      network: environment?.network ?? false,
      env: environment?.env ?? [],
      permissions: testCase.steps.find((step) => step.type === 'prompt')?.permissions,
    },
    case_id_or_command: { id: claim.id, command: clean(commandOf(trial)), digest: claim.case },
    expected_observation: describeExpectations(testCase, clean).map(clean),
    observed_evidence: {
      checks: outcome.checks.map(({ what, expected, observed, ok }) => ({
        what: clean(what),
        expected: clean(expected),
        observed: clean(observed),
        ok,
      })),
      findings,
      findings_total: findings.length,
      errors_total: findings.filter(({ severity }) => severity === 'error').length,
      output: [],
      detail: partialReason && clean(partialReason.detail),
      next: partialReason && clean(partialReason.next),
      control: trial.control,
      tokens: tokensOf(trial),
      duration_ms: Math.round(trial.durationMs),
    },
    result: outcome.result,
    reason: partialReason?.reason,
    untested_boundary: [...new Set(untested.map(clean))],
    layer: claim.layer,
    kind: claim.kind,
    dimension: claim.dimension,
    run,
    trial: trial.number,
    arm: trial.arm === 'absent' ? 'baseline' : undefined,
    comparison: comparisonOf(trial, clean),
  };
}

function tokensOf({ steps }: FinishedTrial): Tokens | undefined {
  const counted = (steps[0]?.observation.recording?.turns ?? []).flatMap(({ tokens }) => tokens ?? []);
  const sum = (side: keyof Tokens): number => counted.reduce((total, tokens) => total + tokens[side], 0);
  return counted.length > 0 ? { input: sum('input'), output: sum('output') } : undefined;
}

function comparisonOf({ steps }: FinishedTrial, clean: Cleaner): Comparison | undefined {
  const comparison = steps[0]?.observation.comparison;
  return (
    comparison && {
      ...mapTexts(comparison, clean),
      previous: comparison.previous,
      earlier: comparison.earlier,
    }
  );
}

function validatorsOf({ testCase, environment }: FinishedTrial, clean: Cleaner): Record<string, string> {
  const declared = testCase.steps.flatMap((step) =>
    Object.entries(('validators' in step && step.validators) || {}),
  );
  const observed = Object.entries(environment?.tools ?? {});
  return Object.fromEntries([...declared, ...observed].map(([name, version]) => [name, clean(version)]));
}

/** The case's own command; for a host's actions, the commands that it ran, a line each. */
function commandOf({ testCase: { steps }, steps: done }: FinishedTrial): string {
  const shown = steps[0]?.type === 'host' ? steps : steps.slice(0, 1);
  return shown.map((step, index) => done[index]?.observation.command ?? describeStep(step)).join('\n');
}

function describeStep(step: Step): string {
  switch (step.type) {
    case 'exec':
      return commandLine(step.command);
    case 'prompt':
      return [step.prompt].flat().join('\n');
    case 'call':
      return [step.call]
        .flat()
        .map(({ tool, resource, prompt, arguments: input = {} }) =>
          resource ? `read ${resource}` : `${tool ?? `prompt ${prompt}`} ${JSON.stringify(input)}`,
        )
        .join('\n');
    case 'inspect':
      return `inspect ${step.inspector}`;
    case 'host':
      return step.action;
    case 'ask':
      return 'review';
  }
}
