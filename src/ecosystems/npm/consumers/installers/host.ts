import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Case, HostSpec, Step } from '../../../../core/generated/types.js';
import type { Arm, Host, RunContext, Workspace } from '../../../../core/host.js';
import type { Observation } from '../../../../core/observation.js';
import type { Subject } from '../../../../core/subject.js';
import { remembered, rememberedByOwner } from '../../../../core/remember.js';
import { hasErrors } from '../../../../core/wording.js';
import { stalled, unsupported } from '../../../../run/workspace/host.js';
import { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { PROBES } from '../../host/host.js';
import { unpublished } from '../../host/install.js';
import { deleteRelease } from '../../host/removal.js';
import { withoutScriptsWarning } from '../../host/without-scripts.js';
import { declares } from '../../read/audience.js';
import { readManifest } from '../../read/manifest.js';
import { promisesRuntime } from '../../read/runtimes.js';
import type { Installer } from './installer.js';
import { installerLifecycle } from './lifecycle.js';
import { shareProject } from './place.js';
import { type Project, type SetUp, setUpProject } from './project.js';
import { fetchTool, STARTED_MARK, type Tool, useAsNode, useTool } from './tool.js';

const hosts = rememberedByOwner<Promise<InstallerHost>>();

/** The one host of a run for a version of an installer, so that a comparison uses the same install as the cases. */
export function installerHost(
  context: RunContext,
  spec: HostSpec,
  installer: Installer,
): Promise<InstallerHost> {
  return hosts(
    context,
    JSON.stringify(spec),
    async () => new InstallerHost(context, spec, await fetchTool(context, installer, spec.version ?? '')),
  );
}

/** An installer other than npm, with its own layout of packages, and for Bun and Deno their own runtime. */
export class InstallerHost implements Host {
  readonly #context: RunContext;
  readonly #spec: HostSpec;
  readonly #tool: Tool;
  readonly #projects = new Map<string, Promise<SetUp>>();

  constructor(context: RunContext, spec: HostSpec, tool: Tool) {
    this.#context = context;
    this.#spec = spec;
    this.#tool = tool;
  }

  get subject(): Subject {
    return this.#context.subject;
  }

  async open(testCase: Case, arm: Arm): Promise<Workspace> {
    const { subject, companions } = this.#context;
    const { installer, version } = this.#tool;
    const refuse = (step: Step): Promise<never> => unsupported(installer.name, step);
    if (testCase.start === 'bare') {
      const trialFolder = await this.#openFolder(testCase, arm, true);
      const actions = installerLifecycle(trialFolder, this.#tool, () =>
        this.#project([subject, ...companions]),
      );
      return trialFolder.asWorkspace(
        version,
        (step) => (step.type === 'host' && actions[step.action]?.(step)) || refuse(step),
      );
    }

    const isProbe = testCase.layer === 'host';
    const subjects = arm === 'subject' ? [subject, ...companions] : companions;
    const project = isProbe
      ? await this.projectForProbes()
      : subjects.length > 0
        ? await this.#project(subjects)
        : undefined;
    // The user's cases were written for Node, so they move to another runtime only if the release promises it.
    const trialFolder = await this.#openFolder(
      testCase,
      arm,
      isProbe || promisesRuntime(subject, installer.name),
    );
    if (project === undefined || 'failure' in project) {
      trialFolder.folder('node_modules');
      return stalled(this.#workspace(trialFolder, refuse), arm === 'subject' ? project?.failure : undefined);
    }
    const modules = shareProject(trialFolder, this.#tool, project.dir);
    trialFolder.environment.untested.push(...(project.observation.untested ?? []));
    return this.#workspace(trialFolder, (step) => {
      const probe = step.type === 'host' && PROBES[step.action];
      return probe ? this.#probe(probe, testCase, project, probe(trialFolder, modules)) : refuse(step);
    });
  }

  /** What `with` brings must not answer the release's undeclared imports, so this has only what the release declares. */
  projectForProbes(): Promise<SetUp> {
    const { subject, companions } = this.#context;
    const manifest = readManifest(subject) ?? {};
    return this.#project([subject, ...companions.filter(({ release }) => declares(manifest, release.name))]);
  }

  /** Runs `act` on the installed release, in a trial folder of its own. */
  async withInstalled<T>(
    testCase: Case,
    dir: string,
    onOwnRuntime: boolean,
    act: (trialFolder: TrialFolder, modules: string) => Promise<T>,
  ): Promise<T> {
    const trialFolder = await this.#openFolder(testCase, 'subject', onOwnRuntime);
    try {
      return await act(trialFolder, shareProject(trialFolder, this.#tool, dir));
    } finally {
      await trialFolder.close();
    }
  }

  async #probe(
    probe: (trialFolder: TrialFolder, modules: string) => Promise<Observation>,
    testCase: Case,
    { dir, scripts }: Project,
    first: Promise<Observation>,
  ): Promise<Observation> {
    const probed = await first;
    // What also fails on Node is no limit of the runtime, and has the same cause as on every other host.
    if (this.#tool.installer.asNode && probed.findings?.length) {
      const onNode = await this.withInstalled(testCase, dir, false, probe);
      const own = probed.findings.filter(({ severity }) => severity === 'error');
      const fails = hasErrors(onNode.findings);
      if (fails || (own.length === 0 && onNode.findings?.length))
        return { ...probed, findings: onNode.findings };
    }
    if (!scripts) return probed;
    const unbuilt = (): Promise<Observation> => this.withInstalled(testCase, scripts.dirWithout, true, probe);
    const warnings = await withoutScriptsWarning(scripts.names, probed, unbuilt);
    return { ...probed, findings: [...(probed.findings ?? []), ...warnings] };
  }

  #project(subjects: readonly Subject[]): Promise<SetUp> {
    const key = subjects.map(({ release }) => release.name).join();
    return remembered(this.#projects, key, () => this.#setUp(subjects));
  }

  async #setUp(subjects: readonly Subject[]): Promise<SetUp> {
    const { subject } = this.#context;
    const project = await setUpProject(this.#context, this.#tool, subjects);
    if ('failure' in project || subjects.includes(subject)) return project;
    // A package of `with` may depend on the release, which the absent arm must not find.
    deleteRelease(join(project.dir, 'node_modules'), subject);
    return project;
  }

  async #openFolder(testCase: Case, arm: Arm, onOwnRuntime: boolean): Promise<TrialFolder> {
    const trialFolder = await TrialFolder.open(this.#context, testCase, arm, this.#spec.tools);
    trialFolder.environment.runtime = { name: 'node', version: process.versions.node };
    trialFolder.environment.untested.push(...unpublished(this.#context));
    useTool(trialFolder, this.#tool);
    if (onOwnRuntime) useAsNode(trialFolder, this.#tool);
    return trialFolder;
  }

  /** A case may also start the runtime by its name. */
  #workspace(trialFolder: TrialFolder, perform: Workspace['perform']): Workspace {
    const { installer, version } = this.#tool;
    const workspace = trialFolder.asWorkspace(version, perform);
    return {
      ...workspace,
      async perform(step) {
        const observation = await workspace.perform(step);
        if (existsSync(join(trialFolder.root, STARTED_MARK)))
          workspace.environment.runtime = { name: installer.name, version };
        return observation;
      },
    };
  }
}
