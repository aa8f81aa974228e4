import { join } from 'node:path';
import type { ModelCall } from '../../../core/generated/types.js';
import { everyText, jsonLines, textAt, valueAt } from '../../../core/json-fields.js';
import { TOOL_KINDS, type ToolKind } from '../../../core/observation.js';
import { decodeText } from '../../../core/read-text.js';
import { cutFrontmatter } from '../read/frontmatter.js';
import { readHooks } from '../read/hooks.js';
import { below, readShipped } from '../../../subject/locate.js';
import { MODEL_ADDRESS } from './model/conversation.js';
import { responses } from './model/wires/responses.js';
import { type Agent, kindsIn, type Talk, type Toolbox, type Transcript } from './agent.js';
import { type Dialect, marketplace } from './channels/marketplace.js';
import { withBareSkills } from './channels/plugin-parts.js';
import { byOwnName, folderNameOf, skillFolder } from './channels/skill-folder.js';
import { hooksInCodex } from './hooks/codex.js';
import { between } from './probe/body.js';

const DIALECT: Dialect = {
  host: 'codex',
  catalogPath: '.agents/plugins/marketplace.json',
  install: 'add',
  uninstall: 'remove',
  loadedHooks: hooksInCodex,
};
const SKILLS = '.agents/skills';
const TOOL_ITEMS = ['command_execution', 'file_change', 'mcp_tool_call', 'collab_tool_call', 'web_search'];

const TOOLS: Toolbox = {
  read: ['view_image'],
  write: ['apply_patch'],
  exec: ['exec_command', 'write_stdin', 'shell', 'shell_command', 'local_shell'],
  network: ['web_search', 'web.run', 'web__run'],
};
/** Codex has no tool that reads text, and may patch through its shell. */
const BY_COMMAND: Partial<Record<ToolKind, RegExp>> = {
  read: /(?:^|[;&|("'`])\s*(?:cat|head|tail|sed -n|nl|less|rg|grep|ls|find)(?![\w-]|\s*(?:>|<<))/m,
  write: /(?:^|[;&|("'`])\s*apply_patch\b/m,
};

const CONFIG = `
approval_policy = "never"
check_for_update_on_startup = false
# Or the first request goes out without the tools of a server that is slow to start.
mcp_optional_startup_grace_ms = 30000
analytics.enabled = false
features.apps = false
features.remote_plugin = false
`;

const talk: Talk = {
  wire: responses,
  scriptedModel: 'scripted',

  launch({ model, key, permissions, network, probing, resumes }, { trialFolder }) {
    const { isolation } = trialFolder.environment;
    const ownSandbox = permissions.includes('write') ? 'workspace-write' : 'read-only';
    const settings = {
      model_provider: 'relay',
      'model_providers.relay.name': 'relay',
      'model_providers.relay.base_url': `${MODEL_ADDRESS}/v1`,
      'model_providers.relay.wire_api': 'responses',
      'model_providers.relay.env_key': 'PROOF_RELAY_KEY',
      'model_providers.relay.request_max_retries': 0,
      'model_providers.relay.stream_max_retries': 0,
      // Its own sandbox cannot always start inside ours, and then commands fail without a word.
      sandbox_mode: isolation === 'bubblewrap' ? 'danger-full-access' : ownSandbox,
      'features.shell_tool': permissions.includes('exec'),
      'features.view_image': permissions.includes('read'),
      ...(!network && { web_search: 'disabled' }),
      ...(probing && { 'features.omit_skill_descriptions': false }),
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => [
      '-c',
      `${name}=${JSON.stringify(value)}`,
    ]);
    return {
      args: [
        'exec',
        '--json',
        '--skip-git-repo-check',
        '--model',
        model,
        ...flags,
        ...(resumes ? ['resume', '--last'] : []),
        '-',
      ],
      env: { PROOF_RELAY_KEY: key },
    };
  },
  readOutput,
  shell: (cmd) => ({ tool: 'exec_command', input: { cmd, yield_time_ms: 300_000 } }),
  kindsOf,
  skipsHooks: ({ channels, subject }) =>
    channels
      .flatMap(({ plugins = [] }) => plugins)
      .some((plugin) => readHooks(subject, plugin, 'codex').length > 0),
  preamble: /^<(?!skill>|hook)([\w ]+)>[^]*<\/\1>\s*$/g,

  offers: (text, { handle }) => text.includes('<skills_instructions>') && text.includes(`\n- ${handle}: `),
  isUnlisted({ folder }, { subject }) {
    const policy = readShipped(subject, below(folder, 'agents/openai.yaml'));
    return policy !== undefined && /\ballow_implicit_invocation: *false/.test(decodeText(policy));
  },
  // Codex has no tool for skills. A mention with a path, as its picker writes one, tells namesakes apart.
  // The path ends at the first closing bracket.
  triggerFor: (skill, { trialFolder }) => ({
    mention:
      skill.handle === skill.name && !trialFolder.home.includes(')')
        ? `[$skill](${join(trialFolder.home, SKILLS, folderNameOf(skill), 'SKILL.md')})`
        : `$${skill.handle}`,
  }),
  unwrap(text, { handle }) {
    if (!text.startsWith(`<skill>\n<name>${handle}</name>`)) return undefined;
    const file = between(text, '</path>\n', '</skill>') ?? '';
    return cutFrontmatter(decodeText(Buffer.from(file))).body;
  },
  toolPrefix: ({ name }) => `mcp__${name}.`,
};

export const codex: Agent = {
  program: { command: 'codex', package: '@openai/codex', files: ['@openai/codex/bin/codex.js'] },
  files: { '.codex/config.toml': CONFIG },
  channels: (session) =>
    withBareSkills(session, marketplace(session, DIALECT), (skills) =>
      skillFolder(session, SKILLS, byOwnName(skills)),
    ),
  talk,
};

/** Some models get one tool, `exec`, whose input is a program that calls the others. */
function kindsOf({ tool, input }: ModelCall): ToolKind[] {
  const text = everyText(input).join('\n');
  const tools = tool === 'exec' ? (text.match(/(?<=\btools(?:\.|\[["']))\w+/g) ?? []) : [tool];
  const kinds = tools.flatMap((each) => kindsIn(TOOLS, each));
  return TOOL_KINDS.filter(
    (kind) => kinds.includes(kind) || (kinds.includes('exec') && BY_COMMAND[kind]?.test(text)),
  );
}

function readOutput(stdout: string): Transcript {
  const events = jsonLines(stdout);
  const items = events.flatMap((event) =>
    textAt(event, 'type') === 'item.completed' ? [valueAt(event, 'item')] : [],
  );
  const failure = events.find((event) => textAt(event, 'type') === 'turn.failed');
  return {
    answer: textAt(
      items.findLast((item) => textAt(item, 'type') === 'agent_message'),
      'text',
    ),
    toolCalls: items.filter((item) => TOOL_ITEMS.includes(textAt(item, 'type'))).length,
    failedCalls: items.filter((item) => textAt(item, 'status') === 'failed' || valueAt(item, 'exit_code'))
      .length,
    error: failure === undefined ? undefined : textAt(failure, 'error', 'message') || 'its turn failed',
  };
}
