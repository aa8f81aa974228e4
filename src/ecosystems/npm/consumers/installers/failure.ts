// Decides whose fault a failed install is. npm is the yardstick: what it cannot install either has one cause.
import { HarnessError } from '../../../../core/errors.js';
import type { Finding } from '../../../../core/generated/types.js';
import type { RunContext } from '../../../../core/host.js';
import type { Exited, Observation } from '../../../../core/observation.js';
import { releaseLabel } from '../../../../core/subject.js';
import { cutMiddle, listSome } from '../../../../core/text.js';
import { hasErrors } from '../../../../core/wording.js';
import { wantedNetwork } from '../../../../run/workspace/no-network.js';
import { npmInstaller } from '../../host/install.js';
import { explainScriptFailure } from '../../host/scripts.js';
import { finding } from '../../host/wording.js';
import { promisesRuntime } from '../../read/runtimes.js';
import type { Tool } from './tool.js';

const FAULT_OF_MACHINE =
  /\b(ENOSPC|EDQUOT|EMFILE|ENFILE|ENOMEM|EIO|EROFS|ECONN\w+|ETIMEDOUT|ConnectionRefused)\b|No space left|error sending request|certificate|GLIBC_|requires (at least |a )?Node|engine "node" is incompatible|git dependencies are not fetched/i;

export async function explainInstall(
  context: RunContext,
  tool: Tool,
  exited: Exited,
  output: string,
): Promise<Observation> {
  const { name, error } = tool.installer;
  const attachments = { [`${name} install`]: output };
  const byNpm = await npmInstaller(context).fetched();
  if ('failure' in byNpm) return { ...byNpm.failure, attachments };
  // npm passes over an optional dependency that the registry lacks, where Yarn stops.
  const { findings } = byNpm.optional;
  if (hasErrors(findings)) return { attachments, present: false, findings };

  const cause = inOneLine(error.exec(output)?.[1] ?? '');
  if (cause === '' || exited.exit === null || FAULT_OF_MACHINE.test(output) || wantedNetwork(output)) {
    const said = exited.timedOut
      ? 'it timed out'
      : cause || inOneLine(output) || `exit ${exited.exit ?? exited.signal}`;
    throw new HarnessError(
      `${name} could not install: ${said}`,
      'This says nothing about the release. Run again.',
    );
  }
  const facts = { installer: name, label: releaseLabel(context.subject.release), cause };
  return {
    attachments,
    ...unlessLimit(
      context,
      tool,
      finding('install-failed-on-host', 'error', facts, { path: 'package.json' }),
    ),
  };
}

export async function explainScripts(
  context: RunContext,
  tool: Tool,
  exited: Exited,
  output: string,
  names: readonly string[],
): Promise<Observation> {
  const attachments = { 'install scripts': output };
  const byNpm = await npmInstaller(context).installed();
  if (byNpm.failed) return { ...byNpm.observation, attachments };
  const failure = explainScriptFailure(exited, output, listSome(names));
  const [failed] = failure.findings ?? [];
  if (failed === undefined) return { ...failure, attachments };
  // npm compiled the same sources, so the fault lies with the node-gyp that this installer chose.
  if (output.includes('gyp ERR!')) {
    const detail = `${tool.installer.name} could not compile ${listSome(names)} here, though npm could`;
    return {
      attachments,
      partialReason: { reason: 'not-shown', detail, next: 'Read the output of the install scripts.' },
    };
  }
  return { attachments, ...unlessLimit(context, tool, failed) };
}

/** What only Bun or Deno cannot do is a fault of the release if it promises them. */
function unlessLimit({ subject }: RunContext, { installer }: Tool, failed: Finding): Observation {
  if (!installer.asNode || promisesRuntime(subject, installer.name))
    return { present: false, findings: [failed] };
  const detail = `${failed.message} npm has no such trouble, and the release does not promise ${installer.name}`;
  return {
    partialReason: {
      reason: 'not-shown',
      detail,
      next: `Leave ${installer.name} out of the hosts, or waive this.`,
    },
  };
}

function inOneLine(text: string): string {
  return cutMiddle(text.replaceAll(/[\s×│╰─▶├]+/g, ' ').trim(), 400).replaceAll(/\s+/g, ' ');
}
