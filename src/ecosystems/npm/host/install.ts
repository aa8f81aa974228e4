import { mkdtempSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { textsOf } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import { isPublicSource, releaseLabel } from '../../../core/subject.js';
import { type NpmProgram, npmAt, requireNpm } from '../../../core/process/npm.js';
import { rememberedByOwner } from '../../../core/remember.js';
import { copyFile, copyFolder } from '../../../run/sandbox/copies.js';
import { readManifest } from '../read/manifest.js';
import { type Arm, type RunContext, SET_UP_CASE } from '../../../run/workspace/host.js';
import { installPinned } from './pinned.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { type DevDependencies, type Fetched, fetchRelease } from './fetch.js';
import { deleteRelease } from './removal.js';
import { runScripts, type Scripted, scriptedPackages, unbuiltDependencies } from './scripts.js';
import { modulesForCases, setWithApart } from './with-apart.js';
import type { ScriptsRun } from './without-scripts.js';

/** The outcome of an install. Unless it `failed`, its node_modules is in place. */
export interface Install {
  failed: boolean;
  observation: Observation;
}

export interface SharedInstall extends Install {
  modules: string;
  /** Set when install scripts ran. */
  scripts?: ScriptsRun;
}

const installers = rememberedByOwner<NpmInstaller>();

/**
 * The one installer of a run for a version of npm; by default, the user's own npm.
 * With `dev`, it installs those packages too, and sets them apart as it does those of `with`.
 */
export function npmInstaller(context: RunContext, version?: string, dev?: DevDependencies): NpmInstaller {
  return installers(context, JSON.stringify([version, dev]), () => new NpmInstaller(context, version, dev));
}

/** Fetches an npm subject once, and installs it from there for any host that needs it. */
export class NpmInstaller {
  readonly #context: RunContext;
  readonly #version: string | undefined;
  readonly #dev: DevDependencies | undefined;
  #npm: Promise<NpmProgram> | undefined;
  #fetched: ReturnType<typeof fetchRelease> | undefined;
  #shared: Promise<SharedInstall> | undefined;
  #withoutRelease: string | undefined;

  constructor(context: RunContext, version: string | undefined, dev?: DevDependencies) {
    this.#context = context;
    this.#version = version;
    this.#dev = dev;
  }

  npm(): Promise<NpmProgram> {
    return (this.#npm ??= this.#findNpm());
  }

  fetched(): ReturnType<typeof fetchRelease> {
    return (this.#fetched ??= this.npm().then((npm) => fetchRelease(this.#context, npm, this.#dev)));
  }

  /** An install of the trial folder's own, at its root, which it may change and remove. */
  async installInto(trialFolder: TrialFolder, placeFile = copyFile): Promise<Install> {
    const { failed, observation, modules } = await this.installed();
    if (!failed) {
      trialFolder.show((await this.npm()).dir);
      trialFolder.environment.untested.push(...unpublished(this.#context));
      copyFolder(dirname(modules), trialFolder.root, placeFile);
    }
    return { failed, observation };
  }

  /**
   * Gives the trial folder the install that all cases share, and resolves to its node_modules.
   * On the absent arm that holds everything of `with`, and not the release.
   */
  async shareWith(trialFolder: TrialFolder, arm: Arm): Promise<SharedInstall> {
    const shared = await this.installed();
    if (shared.failed && arm === 'subject') return shared;
    const modules =
      arm === 'subject' ? trialFolder.borrow(shared.modules) : this.#absentModules(trialFolder, shared);
    trialFolder.useModules(modulesForCases(modules));
    trialFolder.environment.untested.push(
      ...unpublished(this.#context),
      ...(shared.observation.untested ?? []),
    );
    return { failed: false, observation: {}, modules, scripts: shared.scripts };
  }

  #absentModules(trialFolder: TrialFolder, { failed, modules }: SharedInstall): string {
    if (failed || this.#context.companions.length === 0) return trialFolder.folder('node_modules');
    return trialFolder.borrow((this.#withoutRelease ??= this.#copyWithoutRelease(modules)));
  }

  async #findNpm(): Promise<NpmProgram> {
    if (this.#version === undefined) return this.#context.node?.npm ?? requireNpm();
    return npmAt(join(await installPinned(this.#context, 'npm', this.#version), 'npm'));
  }

  /** Install scripts can compile for minutes, so they run once, and every other install is a copy. */
  installed(): Promise<SharedInstall> {
    return (this.#shared ??= this.#install());
  }

  async #install(): Promise<SharedInstall> {
    const fetched = await this.fetched();
    if ('failure' in fetched) return { failed: true, observation: fetched.failure, modules: '' };
    const modules = join(fetched.dir, 'node_modules');
    const unbuilt = unbuiltDependencies(fetched);
    if (unbuilt) return { failed: true, observation: { partialReason: unbuilt }, modules };
    const scripted = scriptedPackages(fetched);
    const built = scripted.length > 0 ? await this.#runScripts(fetched, scripted) : undefined;
    this.#setWithApart(modules);
    if (!built) return { failed: false, observation: {}, modules };
    return { ...built, scripts: { names: scripted.map(({ name }) => name), modulesWithout: modules } };
  }

  async #runScripts(fetched: Fetched, scripted: readonly Scripted[]): Promise<SharedInstall> {
    // This trial folder is never closed, since its install is used until the run's folder goes.
    const trialFolder = await TrialFolder.open(this.#context, SET_UP_CASE, 'absent');
    const npm = await this.npm();
    const modules = join(trialFolder.dir, 'node_modules');
    trialFolder.show(npm.dir);
    copyFolder(fetched.dir, trialFolder.dir);
    const observation = await runScripts(trialFolder, npm, scripted, () => this.#setWithApart(modules));
    return { failed: Boolean(observation.findings ?? observation.partialReason), observation, modules };
  }

  #setWithApart(modules: string): void {
    const { subject, companions } = this.#context;
    const named = [...companions.map(({ release }) => release.name), ...Object.keys(this.#dev ?? {})];
    setWithApart(modules, subject.release.name, named);
  }

  #copyWithoutRelease(modules: string): string {
    const { subject, scratch } = this.#context;
    const copy = join(mkdtempSync(join(scratch, 'absent-')), 'node_modules');
    copyFolder(modules, copy);
    for (const folder of [modulesForCases(copy), copy]) deleteRelease(folder, subject);
    return copy;
  }
}

/** What a user's install may find otherwise: the registry changes, and `with` only stands in for it. */
export function unpublished({ subject, companions }: RunContext): string[] {
  const manifest = readManifest(subject);
  const hasDependencies = ['dependencies', 'optionalDependencies', 'peerDependencies'].some(
    (field) => textsOf(manifest?.[field]).size > 0,
  );
  const supplied = companions
    .filter(({ release }) => !isPublicSource(release.source))
    .map(({ release }) => `Whether users can get ${releaseLabel(release)}, which \`with\` supplied.`);
  const ranges = 'Other versions of its dependencies: one in a range may resolve otherwise later.';
  return hasDependencies ? [...supplied, ranges] : supplied;
}
