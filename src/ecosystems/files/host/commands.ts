import { copyFileSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Case, HostCommands, HostSpec } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { copyFolder } from '../../../run/sandbox/copies.js';
import {
  type Host,
  type RunContext,
  SET_UP_CASE,
  stalled,
  unsupported,
} from '../../../run/workspace/host.js';
import { TrialFolder } from '../../../run/workspace/trial-folder.js';
import { install, runStep } from './steps.js';

const WITH_IS_UNUSED = 'The subjects of `with`: a host defined by its commands does not install them.';

const HAD_NETWORK =
  'What the install command downloads: it had the network, and may get something else later.';

interface SharedInstall {
  site: string;
  /** An install may link to a tool where it found it, as a Python environment does to its interpreter. */
  tools: string;
  failure?: Observation;
}

/** A host that the config defines by its commands. It proves any kind of release. */
export function commandsHost(
  context: RunContext,
  { name, version, tools, network }: HostSpec,
  commands: HostCommands,
): Host {
  const openTrialFolder = (testCase: Case, arm: 'subject' | 'absent'): Promise<TrialFolder> =>
    TrialFolder.open(context, testCase, arm, tools);
  const versionOn = ({ environment }: TrialFolder): string | null =>
    environment.tools[name] ?? version ?? Object.values(environment.tools)[0] ?? null;

  let shared: Promise<SharedInstall> | undefined;
  async function installOnce(): Promise<SharedInstall> {
    // This trial folder is never closed, since its install is used until the run's folder goes.
    const trialFolder = await openTrialFolder(SET_UP_CASE, 'subject');
    const site = prepareSite(trialFolder);
    const { findings, partialReason, stdout, stderr } = await install(trialFolder, commands.install, network);
    const attachments = { install: `${stdout?.text}${stderr?.text}` };
    return {
      site,
      tools: trialFolder.toolsDir,
      failure: (findings ?? partialReason) && { findings, partialReason, attachments },
    };
  }

  return {
    async open(testCase, arm) {
      const installed =
        testCase.start === 'installed' && arm === 'subject' ? await (shared ??= installOnce()) : undefined;
      const trialFolder = await openTrialFolder(testCase, arm);
      if (testCase.start === 'bare') prepareSite(trialFolder);
      else if (installed) useInstall(trialFolder, installed);
      else usePrefix(trialFolder, trialFolder.folder('prefix'));
      if (context.companions.length > 0) trialFolder.environment.untested.push(WITH_IS_UNUSED);
      if (network) trialFolder.environment.untested.push(HAD_NETWORK);
      const workspace = trialFolder.asWorkspace(versionOn(trialFolder), (step) =>
        step.type === 'host' ? runStep(trialFolder, commands, step, network) : unsupported(name, step),
      );
      return stalled(workspace, installed?.failure);
    },
  };
}

/** The install gets a copy of the release to build in, and the copy stays, in case the prefix links into it. */
function prepareSite(trialFolder: TrialFolder): string {
  const { dir, archive } = trialFolder.context.subject;
  const site = trialFolder.folder('site');
  const copies = { PROOF_SUBJECT: join(site, 'subject'), PROOF_ARCHIVE: join(site, basename(archive)) };
  copyFolder(dir, copies.PROOF_SUBJECT);
  copyFileSync(archive, copies.PROOF_ARCHIVE);
  trialFolder.setEnv(copies);
  usePrefix(trialFolder, trialFolder.folder('site/prefix'));
  return site;
}

function useInstall(trialFolder: TrialFolder, { site, tools }: SharedInstall): void {
  if (existsSync(tools)) trialFolder.show(tools);
  usePrefix(trialFolder, join(trialFolder.borrow(site), 'prefix'));
}

function usePrefix(trialFolder: TrialFolder, prefix: string): void {
  trialFolder.setEnv({ PROOF_PREFIX: prefix });
  trialFolder.addToPath(join(prefix, 'bin'));
}
