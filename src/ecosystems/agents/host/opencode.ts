import { jsonLines, textAt, valueAt } from '../../../core/json-fields.js';
import { MODEL_ADDRESS } from './model/conversation.js';
import { chatCompletions } from './model/wires/chat-completions.js';
import { type Agent, type Talk, type Transcript, kindsIn, splitTools, type Toolbox } from './agent.js';
import { withBareSkills } from './channels/plugin-parts.js';
import { byOwnName, skillFolder } from './channels/skill-folder.js';
import { native } from './open-session.js';
import { between } from './probe/body.js';

const PLATFORM = `opencode-${process.platform === 'win32' ? 'windows' : process.platform}-${process.arch}`;
const TOOLS: Toolbox = {
  read: ['read', 'list', 'glob', 'grep', 'lsp'],
  write: ['edit'],
  exec: ['bash'],
  network: ['webfetch', 'websearch'],
};
const SWITCHED_OFF = ['AUTOUPDATE', 'MODELS_FETCH', 'LSP_DOWNLOAD', 'DEFAULT_PLUGINS'];

const talk: Talk = {
  wire: chatCompletions,
  scriptedModel: 'scripted',

  launch(turn) {
    const { model, key, resumes } = turn;
    const { withheld } = splitTools(TOOLS, turn);
    const options = { baseURL: `${MODEL_ADDRESS}/v1`, apiKey: key };
    const config = {
      model: `relay/${model}`,
      provider: { relay: { npm: '@ai-sdk/openai-compatible', options, models: { [model]: {} } } },
      permission: { '*': 'allow', ...Object.fromEntries(withheld.map((tool) => [tool, 'deny'])) },
      snapshot: false,
    };
    // With no title it would ask the model for one.
    return {
      args: ['run', '--format', 'json', ...(resumes ? ['--continue'] : ['--title', 'case'])],
      env: { OPENCODE_CONFIG_CONTENT: JSON.stringify(config) },
    };
  },
  readOutput,
  shell: (command) => ({ tool: 'bash', input: { command, description: 'Runs a command' } }),
  // One permission covers all its tools for editing.
  kindsOf: ({ tool }) =>
    kindsIn({ ...TOOLS, write: ['edit', 'multiedit', 'write', 'patch', 'apply_patch'] }, tool),

  offers: (text, { handle }) => text.includes(`<name>${handle}</name>`),
  triggerFor: ({ handle }) => ({ call: { tool: 'skill', input: { name: handle } } }),
  unwrap: (text, { handle }) =>
    text.startsWith(`<skill_content name="${handle}">`)
      ? between(text, `# Skill: ${handle}`, 'Base directory for this skill:')
      : undefined,
};

export const opencode: Agent = {
  program: {
    command: 'opencode',
    package: 'opencode-ai',
    files: ['-baseline', '', '-baseline-musl', '-musl'].map((build) =>
      native(`${PLATFORM}${build}/bin/opencode`),
    ),
  },
  // Its skill tool fails without ripgrep.
  helpers: [
    {
      command: 'rg',
      package: '@vscode/ripgrep',
      version: '1.18.0',
      files: [native(`@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`)],
    },
  ],
  env: Object.fromEntries(SWITCHED_OFF.map((feature) => [`OPENCODE_DISABLE_${feature}`, '1'])),
  channels: (session) =>
    withBareSkills(session, undefined, (skills) => {
      const channel = skillFolder(session, '.agents/skills', byOwnName(skills));
      const list = async (): Promise<typeof channel.skills> => {
        const listed = await session.namesListedBy('debug', 'skill');
        return channel.skills.filter(({ name }) => listed.includes(name));
      };
      return { ...channel, list };
    }),
  talk,
};

function readOutput(stdout: string): Transcript {
  const events = jsonLines(stdout);
  const ofType = (type: string): unknown[] => events.filter((event) => textAt(event, 'type') === type);
  const [failure] = ofType('error');
  return {
    answer: textAt(ofType('text').at(-1), 'part', 'text'),
    toolCalls: ofType('tool_use').length,
    failedCalls: ofType('tool_use')
      .map((event) => valueAt(event, 'part', 'state'))
      .filter((state) => textAt(state, 'status') === 'error' || valueAt(state, 'metadata', 'exit')).length,
    error: failure === undefined ? undefined : textAt(failure, 'error', 'data', 'message') || 'it failed',
  };
}
