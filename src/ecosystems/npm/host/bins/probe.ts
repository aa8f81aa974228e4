import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { textsOf } from '../../../../core/json.js';
import type { Observation } from '../../../../core/observation.js';
import { errorIf } from '../../../../core/wording.js';
import { isOptionalPeer } from '../../read/audience.js';
import { binsOf } from '../../read/manifest.js';
import { isCommandFor } from '../../read/runtimes.js';
import type { TrialFolder } from '../../../../run/workspace/trial-folder.js';
import { starterFor, type Start, type Starter } from './start.js';
import { checkVersion, PROJECT_VERSION } from './version.js';
import { isPackagingFault, type Diagnosis } from '../probe/diagnose.js';
import { oldestNodeFlags } from '../probe/engines.js';
import { installedIn, type Installed } from '../probe/inside.js';
import {
  asksForSetting,
  SKIP_REASONS,
  loadFinding,
  newerNodeFinding,
  type Assessment,
} from '../probe/load-finding.js';
import { observationOf, type Attempt } from '../probe/observation.js';
import { finding } from '../wording.js';

/** One command of the installed release. */
interface Bin {
  installed: Installed;
  start: Starter;
  name: string;
  /** Its file in the package. */
  path: string;
  link: string;
}

const ASKS_FOR_INPUT =
  /\b(usage|required|missing|must|provide|specify|expected|arguments?|options?|commands?|config\w*|not found|could not find|no \S+ found|ENOENT|TTY|terminal)\b/i;
const ABSENT_INTERPRETER = /env: .?(\w[\w.-]*).?: No such file/;

/** `host/bins`: each command is linked, and starts through its link. Its exit code proves nothing. */
export async function probeBins(trialFolder: TrialFolder, modules: string): Promise<Observation> {
  const installed = installedIn(trialFolder, modules);
  const start = starterFor(installed);
  const attempts: Attempt[] = [];
  for (const [name, path] of binsOf(installed.manifest, installed.subject)) {
    const assessment = await assessBin({ installed, start, name, path, link: join(modules, '.bin', name) });
    attempts.push({
      name,
      label: name,
      isForRuntime: isCommandFor(installed.subject, path, installed.runtime.name),
      ...assessment,
    });
  }
  return observationOf(installed, {
    command: 'start each command through its link, with --help and --version',
    attempts,
  });
}

async function assessBin(bin: Bin): Promise<Assessment> {
  const { installed, start, name, path, link } = bin;
  if (!existsSync(link))
    return { finding: finding('command-not-linked', 'error', { name, path }, { path: 'package.json' }) };
  const oldest = oldestNodeFlags(installed);
  const [help, version, onOldest] = await Promise.all([
    start([link, '--help']),
    start([link, '--version'], { projectVersion: PROJECT_VERSION }),
    oldest.length > 0 ? start([link, '--help'], { nodeFlags: oldest }) : undefined,
  ]);

  const packaging = [help.crash, version.crash].find((crash) => crash && isPackagingFault(crash));
  if (packaging) return assessCrash(bin, packaging);
  const tooNew =
    onOldest?.crash?.cause === 'module-format'
      ? newerNodeFinding(installed, `The command ${name}`, onOldest.crash, true)
      : undefined;
  if (tooNew?.severity !== 'error' && help.crash && version.crash?.error === help.crash.error) {
    // The same error whatever the flag is a crash on load, unless the command simply takes no flags.
    const bare = await start([link]);
    if (bare.crash?.error === help.crash.error && !bare.readStdin) return assessCrash(bin, help.crash);
  }
  if (tooNew) return { finding: tooNew };
  if (!help.isNode && isUnstartable(help)) return assessUnstartable(bin, help);
  if (!help.answered && !version.answered && !help.keptRunning) return assessSilence(bin, help, version);
  return { finding: checkVersion(installed, name, version) };
}

function assessCrash({ installed, name }: Bin, crash: Diagnosis): Assessment {
  const skipReason = skipReasonFor(installed, crash);
  return skipReason
    ? { skipReason }
    : { finding: loadFinding(installed, `The command ${name}`, crash, true) };
}

function skipReasonFor({ manifest }: Installed, crash: Diagnosis): string | undefined {
  const { cause, absent = '', deliberate, error } = crash;
  if (cause === 'sandbox') return SKIP_REASONS.sandbox;
  if (cause === 'missing-package' && isOptionalPeer(manifest, absent)) return SKIP_REASONS.package(absent);
  const wantsInput =
    asksForSetting(crash) || ((deliberate || error.includes('ENOENT')) && ASKS_FOR_INPUT.test(error));
  return cause === 'throws' && wantsInput ? 'it stops for want of a setting or an argument' : undefined;
}

/** The shell's own exit codes for not executable, not found, or JavaScript taken for a shell script. */
function isUnstartable({ exit, stderr }: Start): boolean {
  return exit === 126 || exit === 127 || (exit === 2 && /syntax error/i.test(stderr));
}

function assessUnstartable({ installed, name, path }: Bin, { stderr, exit }: Start): Assessment {
  const program = ABSENT_INTERPRETER.exec(stderr)?.[1];
  // A runtime is the user's to install, but a package that runs TypeScript is the release's to depend on.
  if (
    program !== undefined &&
    !textsOf(installed.manifest.devDependencies).has(program) &&
    !/node|^tsx$/.test(program)
  ) {
    return { skipReason: `it needs ${program}, which the sandbox lacks` };
  }
  const error = stderr.split('\n')[0]?.replace(/\S*node_modules[/\\]/g, '') || `exit ${exit}`;
  return { finding: finding('bin-cannot-start', 'error', { name, error }, { path }) };
}

async function assessSilence(bin: Bin, help: Start, version: Start): Promise<Assessment> {
  const { installed, start, name, path, link } = bin;
  const file = join(installed.modules, installed.subject.release.name, path);
  // Under Yarn the file lies in a zip, and the link is no symbolic one, so the two cannot differ.
  const [bare, direct] = await Promise.all([
    start([link]),
    existsSync(file) ? start([file, '--help']) : help,
  ]);
  if (bare.crash && isPackagingFault(bare.crash)) return assessCrash(bin, bare.crash);
  const isIdle = [help, version, bare].every(({ didSomething }) => !didSomething);
  if (isIdle ? direct.didSomething : direct.answered && !bare.answered) {
    return { finding: finding('bin-dead-through-link', 'error', { name }, { path }) };
  }
  if (!isIdle) return {};
  return { finding: finding('bin-silent', errorIf(help.isNode && !help.lookedAround), { name }, { path }) };
}
