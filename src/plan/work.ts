import type { Family, LoadedCase } from './config/cases.js';
import type { Omitted } from '../core/assessment.js';
import { digestOfJson, sha256 } from '../core/digest.js';
import type { Ecosystem } from '../core/ecosystem.js';
import { ProofError } from '../core/errors.js';
import type {
  Case,
  Claim,
  Config,
  Digest,
  FixtureFile,
  Model,
  Policy,
  Setup,
  Work,
} from '../core/generated/types.js';
import { groupBy } from '../core/group.js';
import type { Subject } from '../core/subject.js';
import { needsModel, userCase } from './behavior.js';
import { exactDigest } from './config/fixture.js';
import { type ChosenHost, chooseHosts, hostLabel } from './hosts.js';
import { markNodeCells } from './node-cells.js';
import { type OutsideFaults, packageCases } from './package.js';
import { hostsFor } from './placement.js';

export interface WorkInput {
  ecosystems: readonly Ecosystem[];
  subject: Subject;
  companions: readonly Subject[];
  config: Config;
  families: readonly Family[];
  /** The --host flags. */
  hosts?: readonly string[];
  outside?: OutsideFaults;
}

export interface PlannedWork {
  work: Work;
  /** The user's model for each setup that has one. Its address and key stay out of the work, which is stored. */
  models: Map<Digest, Model>;
  /** Likewise, the folder that the config gives for a setup's host. */
  hostPaths: Map<Digest, string>;
  omitted: Omitted;
  /** The hosts that would also fit, where neither the config nor a flag names any. */
  otherHosts: string[];
}

/** Every claim of a subject, with the cases and setups that they name. It runs nothing. */
export async function planWork(input: WorkInput): Promise<PlannedWork> {
  const { ecosystems, subject, companions, config, families, hosts, outside } = input;
  const choice = await chooseHosts(ecosystems, subject, config, hosts);
  const work = emptyWork();
  const models = new Map<Digest, Model>();
  const hostPaths = new Map<Digest, string>();
  const labelsOf = (list: readonly ChosenHost[]): string[] => list.map(({ spec }) => hostLabel(spec));
  const omitted: Omitted = {
    hosts: labelsOf(choice.usual).filter((label) => !labelsOf(choice.chosen).includes(label)),
    cases: [],
  };

  function claim(testCase: Case, on: readonly ChosenHost[]): void {
    const isPrompt = needsModel(testCase);
    if (on.length === 0) omitted.cases.push(testCase.id);
    for (const { type, spec, model: hostModel, path } of on) {
      const refusal = type.refusal?.(subject);
      if (refusal) throw new ProofError('host-unfit', refusal.message, refusal.next);
      const model = isPrompt ? hostModel : undefined;
      const added = addClaim(work, testCase, {
        host: spec,
        with: testCase.layer === 'package' ? [] : companions.map(({ release }) => release.digest).sort(),
        model: model && { name: model.name, endpoint: sha256(model.base_url ?? '') },
      });
      if (model) models.set(added.setup, model);
      if (path !== undefined) hostPaths.set(added.setup, path);
      if (isPrompt && !isUsable(model)) added.lacks_model = true;
    }
  }

  for (const testCase of await packageCases(ecosystems, subject, config.package, outside)) {
    claim(testCase, hostsFor(testCase, choice));
  }
  for (const host of choice.chosen) {
    for (const testCase of host.type.cases(subject, host.spec, config)) claim(testCase, [host]);
  }
  for (const { name, file, cases } of families) {
    for (const loaded of cases) {
      const testCase = takeUserCase(work, loaded, name);
      withPlace(`${file}:${loaded.line}`, () => claim(testCase, hostsFor(testCase, choice)));
    }
  }
  tellVersionsApart(work);
  markNodeCells(work, choice, input);
  return { work, models, hostPaths, omitted, otherHosts: choice.others };
}

/** A user's case in the form that the runner takes. What it needs beside its definition is added to the work. */
export function takeUserCase(work: Work, loaded: LoadedCase, family: string): Case {
  const testCase = userCase(loaded, family);
  if (testCase.fixture && loaded.fixture)
    testCase.fixture = addFixture(work, testCase.fixture, loaded.fixture);
  if (loaded.suite) Object.assign((work.dev_versions ??= {}), loaded.suite.versions);
  return testCase;
}

/** Two fixtures that differ only in line endings or execute bits have one digest, so the second gets another. */
function addFixture({ fixtures }: Work, digest: Digest, files: FixtureFile[]): Digest {
  const namesake = fixtures[digest] ?? files;
  const isSame = namesake === files || digestOfJson(namesake) === digestOfJson(files);
  const key = isSame ? digest : exactDigest(files);
  fixtures[key] = files;
  return key;
}

export function emptyWork(): Work {
  return { claims: [], cases: {}, setups: {}, fixtures: {} };
}

export function addClaim(work: Work, testCase: Case, setup: Setup): Claim {
  const claim = claimOf(testCase, setup);
  work.cases[claim.case] = testCase;
  work.setups[claim.setup] = setup;
  work.claims.push(claim);
  return claim;
}

function claimOf(testCase: Case, setup: Setup): Claim {
  const { id, layer, kind, trials = 1, min_pass = 1, untested, family, dimension, os } = testCase;
  const digests = { case: digestOfJson(testCase), setup: digestOfJson(setup) };
  return {
    id,
    layer,
    kind,
    host: setup.host.name,
    ...digests,
    trials,
    min_pass,
    untested,
    family,
    dimension,
    os,
  };
}

export function policyOf(config: Config): Policy {
  return { require: { layers: ['package', 'host'], ...config.require }, waive: config.waive ?? [] };
}

/** Where one host runs in several versions, its claims say which. */
function tellVersionsApart({ claims, setups }: Work): void {
  const versionOf = ({ setup }: Claim): string | undefined => setups[setup]?.host.version;
  for (const sameHost of groupBy(claims, ({ host }) => host).values()) {
    if (new Set(sameHost.map(versionOf)).size === 1) continue;
    for (const claim of sameHost) claim.host_version = versionOf(claim);
  }
}

function isUsable(model: Model | undefined): boolean {
  return model !== undefined && (model.key_env === undefined || Boolean(process.env[model.key_env]?.trim()));
}

/** Puts the case's file and line in front of an error's message. */
function withPlace(place: string, act: () => void): void {
  try {
    act();
  } catch (error) {
    throw error instanceof ProofError
      ? new ProofError(error.code, `${place}: ${error.message}`, error.next)
      : error;
  }
}
