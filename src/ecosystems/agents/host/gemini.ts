import { join } from 'node:path';
import { jsonLines, textAt } from '../../../core/json-fields.js';
import { MODEL_ADDRESS } from './model/conversation.js';
import { generateContent } from './model/wires/generate-content.js';
import type { ModelRequest } from './model/wire.js';
import { placeFiles } from '../../../run/workspace/place-files.js';
import { type Agent, type Talk, type Transcript, kindsIn, splitTools, type Toolbox } from './agent.js';
import { geminiExtensions, geminiSkills } from './channels/gemini.js';
import { withBareSkills } from './channels/plugin-parts.js';
import { between } from './probe/body.js';
import { partsInGemini } from './probe/parts.js';

const TOOLS: Toolbox = {
  read: ['read_file', 'read_many_files', 'list_directory', 'grep_search', 'glob'],
  write: ['write_file', 'replace'],
  exec: ['run_shell_command'],
  network: ['web_fetch', 'google_web_search'],
};

const SETTINGS = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  // It would take the probe's run of calls for a loop, and ask a second model about it.
  model: { disableLoopDetection: true },
};

const talk: Talk = {
  wire: generateContent,
  scriptedModel: 'gemini-2.5-flash',

  launch(turn, { trialFolder }) {
    const { model, key, resumes } = turn;
    const { withheld } = splitTools(TOOLS, turn);
    const rules = withheld.map(
      (tool) => `[[rule]]\ntoolName = "${tool}"\ndecision = "deny"\npriority = 999\n`,
    );
    placeFiles(trialFolder.root, [], { 'policy.toml': rules.join('\n') });
    const policy = join(trialFolder.root, 'policy.toml');
    return {
      args: [
        '--model',
        model,
        '--output-format=stream-json',
        '--approval-mode=yolo',
        '--policy',
        policy,
        ...(resumes ? ['--resume=latest'] : []),
      ],
      env: { GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: MODEL_ADDRESS },
    };
  },
  readOutput,
  shell: (command) => ({ tool: 'run_shell_command', input: { command } }),
  kindsOf: ({ tool }) => kindsIn(TOOLS, tool),
  preamble: /<session_context>[^]*?<\/session_context>/g,

  offers: (text, { handle }) => text.includes(`<name>${handle}</name>`),
  triggerFor: ({ handle }) => ({ call: { tool: 'activate_skill', input: { name: handle } } }),
  unwrap: (text, { handle }) =>
    text.startsWith(`<activated_skill name="${handle}">`)
      ? between(text, '<instructions>', '</instructions>')
      : undefined,
  partsLoaded: partsInGemini,
  toolPrefix: ({ name }) => `${name.startsWith('mcp_') ? '' : 'mcp_'}${name}_`,
};

export const gemini: Agent = {
  program: {
    command: 'gemini',
    package: '@google/gemini-cli',
    files: ['@google/gemini-cli/bundle/gemini.js', '@google/gemini-cli/dist/index.js'],
  },
  env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
  files: { '.gemini/settings.json': JSON.stringify(SETTINGS) },
  channels: (session) =>
    withBareSkills(session, geminiExtensions(session), (skills) => geminiSkills(session, skills)),
  talk,
};

function readOutput(stdout: string, requests: readonly ModelRequest[] = []): Transcript {
  const events = jsonLines(stdout);
  const isToolUse = (event: unknown): boolean => textAt(event, 'type') === 'tool_use';
  const result = events.findLast((event) => textAt(event, 'type') === 'result');
  // Only the model is told of a command's exit code.
  const failedCommands = ({ said = [] }: Partial<ModelRequest> = {}): number =>
    said.filter((text) => /^(?:Exit Code: [1-9]|Signal: \d)/m.test(text)).length;
  return {
    // The answer comes in pieces, and so do the remarks between tool calls.
    answer: events
      .slice(events.findLastIndex(isToolUse) + 1)
      .flatMap((event) => (textAt(event, 'role') === 'assistant' ? textAt(event, 'content') : []))
      .join(''),
    toolCalls: events.filter(isToolUse).length,
    failedCalls:
      events.filter((event) => textAt(event, 'type') === 'tool_result' && textAt(event, 'status') === 'error')
        .length + Math.max(0, failedCommands(requests.at(-1)) - failedCommands(requests[0])),
    error:
      textAt(result, 'status') === 'error' ? textAt(result, 'error', 'message') || 'it failed' : undefined,
  };
}
