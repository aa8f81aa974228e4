import { isObject, textOf, textsIn } from '../../../core/json.js';
import type { Observation } from '../../../core/observation.js';
import { requireNpm } from '../../../core/process/npm.js';
import { commandLine } from '../../../core/process/shell.js';
import { readMcpConfigs } from '../../mcp/read/configs.js';
import { ownCommand } from '../../mcp/read/servers.js';
import type { Arm } from '../../../run/workspace/host.js';
import { npmInstaller } from '../../npm/host/install.js';
import { addCommand } from './open-session.js';
import type { Session } from './session.js';

/**
 * A release that is an npm package gets its dependencies and its commands, as it would from npm.
 * Resolves to what went wrong, if anything did.
 */
export async function addNpmParts(session: Session, arm: Arm): Promise<Observation | undefined> {
  const { trialFolder, subject } = session;
  if (!subject.isNpmPackage) return undefined;
  const { failed, observation } = await npmInstaller(trialFolder.context).shareWith(trialFolder, arm);
  if (failed) return observation;
  trialFolder.environment.untested.push(
    "The npm package's dependencies and commands were at hand, as after `npm install`. A host that installs from git may have neither.",
  );
  const rules = arm === 'subject' ? ownNpxRules(session) : [];
  if (rules.length === 0) return undefined;
  const npx = commandLine(['node', `${requireNpm().dir}/bin/npx-cli.js`]);
  addCommand(trialFolder, 'npx', [...rules, `exec ${npx} "$@"`].join('\n'));
  trialFolder.environment.untested.push(
    '`npx` started this release, and not the version that the registry would give.',
  );
  return undefined;
}

/** Lines of shell by which a server's `npx THIS-PACKAGE@latest` starts the release instead of fetching one. */
function ownNpxRules({ subject }: Session): string[] {
  const declared = readMcpConfigs(subject).flatMap(({ servers }) => Object.values(servers).filter(isObject));
  return declared.flatMap(({ command, args }) => {
    const written = textsIn(args);
    const [program, ...rest] = (textOf(command) === 'npx' && ownCommand(subject, ['npx', ...written])) || [];
    if (program === undefined) return [];
    const naming = written.slice(0, written.length - rest.length);
    const tests = naming.map((word, index) => `[ "\${${index + 1}}" = ${commandLine([word])} ]`);
    return [...tests, `shift ${naming.length}`, `exec ${commandLine([program])} "$@"`].join(' && ');
  });
}
