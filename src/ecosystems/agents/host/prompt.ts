import { HarnessError } from '../../../core/errors.js';
import type { Model, Permission, PromptStep, Recording } from '../../../core/generated/types.js';
import { type Observation, outputOf, type PartialCause, TOOL_KINDS } from '../../../core/observation.js';
import type { Talk, Transcript } from './agent.js';
import { conductOf } from './conduct.js';
import { failureMessage } from './failure-message.js';
import type { Conversation } from './model/conversation.js';
import { recordingOf } from './model/player.js';
import { type Partner, partnerFor } from './partner.js';
import type { Session } from './session.js';

export interface PromptSetting {
  /** The user's model. A script or a recording takes its place. */
  model?: Model;
  recording?: Recording;
  /** For all the prompts together. */
  timeoutMs: number;
  isAbsent: boolean;
}

const HOOKS_UNAPPROVED: PartialCause = {
  reason: 'not-shown',
  detail:
    "this host runs a plugin's hooks only once its user has approved them, so a script cannot meet them",
  next: 'Give the case `hosts` that leave this one out. `host/hooks` still starts each hook.',
};

/** The host's run for one prompt. */
type Run = Conversation & Transcript;

/** Runs a prompt on the user's model, which the host reaches only through the relay, or on turns that are given. */
export async function runPrompt(
  session: Session,
  talk: Talk,
  step: PromptStep,
  setting: PromptSetting,
): Promise<Observation> {
  const { trialFolder, agent } = session;
  if (step.script && talk.skipsHooks?.(session)) return { partialReason: HOOKS_UNAPPROVED };
  const prompts = [(setting.isAbsent && step.baseline_prompt) || step.prompt].flat();
  const folders = { '<proof:trial>': trialFolder.root, '<proof:subject>': trialFolder.subjectDir };
  const deadline = Date.now() + setting.timeoutMs;
  const partner = partnerFor(trialFolder, talk, step, { ...setting, folders, deadline });
  const { responder } = partner;
  // Without the release, a script is expected to go astray. Only its expectations count there.
  const isControl = setting.isAbsent && step.script !== undefined;

  return trialFolder.watch(step.expect, async () => {
    const runs = await sendPrompts(session, talk, partner, { ...step, prompts, deadline });
    const { requests, exit, signal, timedOut, stdout, stderr, answer, ...counts } = asOne(runs);
    const evidence = {
      command: `${agent.program.command}: ${prompts.join('\n')}`,
      attachments: { transcript: stdout.text },
      stderr,
    };
    const overrun = 'shortfall' in responder && responder.overrun?.();
    if (overrun) return { ...evidence, partialReason: overrun };
    const fault = ('fault' in responder && responder.fault()) || hostFault(session.name, asOne(runs));
    if (fault) throw fault;
    if (runs.at(-1)?.requests.length === 0 && !timedOut && !isControl)
      return { ...evidence, partialReason: neverAsked(answer) };

    const conduct = conductOf(session, talk, { runs, served: responder.served, prompts });
    return {
      ...evidence,
      ...conduct,
      exit,
      signal,
      timedOut,
      stdout,
      response: outputOf(answer),
      // Each count can miss calls that the other sees: a host leaves out those that it refused, and one call may run many.
      toolCalls: Math.max(counts.toolCalls, conduct.calls.length),
      recording:
        'fault' in responder
          ? {
              model: partner.name,
              ...recordingOf(talk.wire, responder.served, folders),
              failed_calls: counts.failedCalls,
            }
          : undefined,
      partialReason:
        'shortfall' in responder && !isControl ? responder.shortfall(counts.failedCalls) : undefined,
      untested: unenforced(
        step,
        session,
        requests.flatMap(({ tools }) => tools),
      ),
    };
  });
}

/** The host runs once for each prompt, and takes up its own conversation again. */
async function sendPrompts(
  session: Session,
  talk: Talk,
  { name: model, keyEnv, responder }: Partner,
  {
    permissions,
    prompts,
    deadline,
  }: Pick<PromptStep, 'permissions'> & { prompts: string[]; deadline: number },
): Promise<Run[]> {
  // Not even `pass_env` hands the key in.
  const hidden = keyEnv === undefined ? {} : { [keyEnv]: '' };
  const runs: Run[] = [];
  for (const prompt of prompts) {
    const turn = {
      model,
      permissions,
      resumes: runs.length > 0,
      timeoutMs: Math.max(1, deadline - Date.now()),
    };
    const run = await session.converse(talk, prompt, responder.answer, turn, hidden);
    const transcript = talk.readOutput(run.stdout.text, run.requests);
    runs.push({ ...run, ...transcript });
    if (run.exit !== 0 || transcript.error !== undefined || run.requests.length === 0) break;
  }
  return runs;
}

/** The last run gives the answer and the ending. */
function asOne(runs: readonly Run[]): Run {
  return {
    ...(runs.at(-1) as Run),
    requests: runs.flatMap(({ requests }) => requests),
    stdout: outputOf(runs.map(({ stdout }) => stdout.text).join('')),
    stderr: outputOf(runs.map(({ stderr }) => stderr.text).join('')),
    toolCalls: runs.reduce((sum, { toolCalls }) => sum + toolCalls, 0),
    failedCalls: runs.reduce((sum, { failedCalls }) => sum + failedCalls, 0),
  };
}

function hostFault(host: string, run: Run): HarnessError | undefined {
  const { exit, timedOut, requests, error } = run;
  // An agent that is still at work when the time is up has failed the case.
  const hasCrashed = exit !== 0 && !(timedOut && requests.length > 0);
  if (error === undefined && !hasCrashed) return undefined;
  return new HarnessError(
    `${host} broke off: ${error ?? failureMessage(run)}`,
    "Check that model.base_url speaks this host's API, and that host/lifecycle passes.",
  );
}

function neverAsked(answer: string): Observation['partialReason'] {
  return {
    reason: 'not-shown',
    detail: `the host answered without asking the model${answer && `: ${answer.slice(0, 200)}`}`,
    next: 'Check that the prompt names no unknown command, and that no hook blocks it.',
  };
}

function unenforced(
  { permissions, expect, script }: PromptStep,
  session: Session,
  offered: readonly string[],
): string[] {
  const { name, trialFolder, agent } = session;
  const may = (permission: Permission): boolean => permissions.includes(permission);
  const isConfined = trialFolder.environment.isolation === 'bubblewrap';
  const forbidden = (expect.tools?.not_called ?? []).map((tool) =>
    typeof tool === 'string' ? tool : tool.name,
  );
  const unknown = forbidden.filter(
    (tool) => ![...TOOL_KINDS, ...offered].some((other) => other.endsWith(tool)),
  );
  const notes: [boolean, string][] = [
    [
      may('exec') && !may('read'),
      'Commands can read, so leaving out `read` withheld only the tools for reading.',
    ],
    [
      may('exec') && !may('write') && !isConfined,
      'Commands can write under process isolation, so leaving out `write` withheld only the tools for writing.',
    ],
    [
      name === 'codex' && may('read') && !may('exec'),
      'Codex reads only by running commands, so without `exec` it could read neither files nor skills.',
    ],
    [
      agent.talk?.skipsHooks?.(session) ?? false,
      "The plugin's hooks did not run, since no user had approved them.",
    ],
    [script !== undefined, 'The model was scripted, so nothing shows that a real one would act this way.'],
    [
      may('exec') && !forbidden.includes('exec') && TOOL_KINDS.some((kind) => forbidden.includes(kind)),
      'A command can read, write and fetch too, which `not_called` may not see.',
    ],
    [
      unknown.length > 0,
      `The host offered no tool named ${unknown.join(' or ')}, which \`not_called\` names.`,
    ],
  ];
  return notes.flatMap(([applies, note]) => (applies ? note : []));
}
