import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { HarnessError, messageOf } from '../../../core/errors.js';
import type { HostAction, HostSpec, HostStep, Model, Step } from '../../../core/generated/types.js';
import type { Observation } from '../../../core/observation.js';
import { remembered } from '../../../core/remember.js';
import {
  type Host,
  type RunContext,
  SET_UP_CASE,
  stalled,
  unsupported,
} from '../../../run/workspace/host.js';
import type { Subject } from '../../../core/subject.js';
import { hasErrors } from '../../../core/wording.js';
import { MANIFEST_PATHS } from '../read/plugins.js';
import { scanWorkingTree } from '../../../subject/working-tree.js';
import { placeFiles } from '../../../run/workspace/place-files.js';
import type { Agent } from './agent.js';
import { AGENTS } from './known.js';
import { runStep } from './lifecycle.js';
import { addNpmParts } from './npm-parts.js';
import { openSession } from './open-session.js';
import { type PromptSetting, runPrompt } from './prompt.js';
import type { Session } from './session.js';

const INSTALL: HostStep = { type: 'host', action: 'install', present: true };
const CANARY_CASE = { ...SET_UP_CASE, timeout_ms: 120_000 };

/** Any of the agent hosts. Hosts write to their home on every run, so each case has an install of its own. */
export function agentHost(context: RunContext, spec: HostSpec, model?: Model): Host {
  const agent = AGENTS[spec.name] as Agent;
  let version: Promise<string> | undefined;
  const proved = new Map<HostAction, Promise<void>>();

  /** Before a failed step counts against the release, the host must pass it with a release known to work. */
  async function runCheckedStep(session: Session, step: HostStep): Promise<Observation> {
    const { hostWorks, ...observation } = await runStep(session, step);
    if (hasErrors(observation.findings) && !hostWorks && session.channels.length > 0) {
      const asPlugin = session.channels.some(({ plugins }) => plugins);
      await remembered(proved, step.action, () => proveHost(agent, context, spec, step, asPlugin));
    }
    return observation;
  }

  function perform(session: Session, step: Step, setting: PromptSetting): Promise<Observation> {
    if (step.type === 'host') return runCheckedStep(session, step);
    if (step.type === 'prompt' && agent.talk && (step.script ?? setting.recording ?? model))
      return runPrompt(session, agent.talk, step, setting);
    return unsupported(spec.name, step);
  }

  return {
    async open(testCase, arm, recording) {
      const setting = { model, recording, timeoutMs: testCase.timeout_ms, isAbsent: arm === 'absent' };
      const session = await openSession(context, agent, spec, testCase, arm);
      try {
        const observed = await (version ??= versionOf(session, spec));
        let failure = await addNpmParts(session, arm);
        if (!failure && testCase.start === 'installed' && arm === 'subject') {
          const { findings, partialReason, untested = [], ...rest } = await runCheckedStep(session, INSTALL);
          session.trialFolder.environment.untested.push(...untested);
          if (findings?.length || partialReason)
            failure = { findings, partialReason, attachments: logOf(rest) };
        }
        return stalled(
          session.trialFolder.asWorkspace(observed, (step) => perform(session, step, setting)),
          failure,
        );
      } catch (error) {
        await session.trialFolder.close();
        throw error;
      }
    },
  };
}

async function versionOf(session: Session, { name, version }: HostSpec): Promise<string> {
  const cannotStart = (cause: string): HarnessError =>
    new HarnessError(
      `the host ${name}@${version} does not start: ${cause}`,
      `Check that it supports this system and Node ${process.versions.node}, or pick another version with --host.`,
    );
  const { stdout } = await session.ask('--version').catch((error: unknown) => {
    throw error instanceof HarnessError ? error : cannotStart(messageOf(error));
  });
  session.takeLog();
  const [printed] = /\d+\.\d+\.\d+(?:-[\w.-]+)?/.exec(stdout.text) ?? [];
  if (printed === undefined) throw cannotStart('it printed no version');
  return printed;
}

async function proveHost(
  agent: Agent,
  context: RunContext,
  spec: HostSpec,
  failed: HostStep,
  asPlugin: boolean,
): Promise<void> {
  const sound = { ...context, subject: await canary(context, asPlugin), keep: false };
  const session = await openSession(sound, agent, spec, CANARY_CASE, 'subject');
  try {
    for (const step of ['discover', 'install'].includes(failed.action) ? [failed] : [INSTALL, failed]) {
      const fault = (await runStep(session, step)).findings?.find(({ severity }) => severity === 'error');
      if (!fault) continue;
      throw new HarnessError(
        `${spec.name}@${spec.version} cannot ${step.action} even a sound release here: ${fault.message}`,
        'This says nothing about the release. Pick another version with --host, or leave this host out.',
      );
    }
  } finally {
    await session.trialFolder.close();
  }
}

function logOf({ stdout }: Observation): Record<string, string> {
  return stdout ? { install: stdout.text } : {};
}

const SKILL = {
  'skills/canary/SKILL.md':
    '---\nname: canary\ndescription: Shows that the host works.\n---\n\nSay "tweet".\n',
};

const SERVER = `
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'canary', version: '1' } },
      'tools/list': { tools: [{ name: 'sing', description: 'Sings.', inputSchema: { type: 'object' } }] },
    }[method];
    const answer = result ? { result } : { error: { code: -32601, message: 'no such method' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });`;

/** A release that is known to work. If a host fails this one too, the host is broken. */
async function canary({ subject, scratch }: RunContext, asPlugin: boolean): Promise<Subject> {
  const named = { name: 'canary', version: '1.0.0' };
  const mcpServers = { canary: { command: 'node', args: ['-e', SERVER] } };
  const plugin = {
    [MANIFEST_PATHS['claude-code']]: JSON.stringify(named),
    [MANIFEST_PATHS.gemini]: JSON.stringify({ ...named, mcpServers }),
    '.mcp.json': JSON.stringify({ mcpServers }),
  };
  const dir = mkdtempSync(join(scratch, 'canary-'));
  placeFiles(dir, [], { ...SKILL, ...(asPlugin && plugin) });
  const { files } = await scanWorkingTree(dir, { ownFiles: [] });
  return { ...subject, isNpmPackage: false, dir, files };
}
