import { jsonLines, listAt, textAt, valueAt } from '../../../core/json-fields.js';
import { escapeRegExp } from '../../../core/text.js';
import { MODEL_ADDRESS } from './model/conversation.js';
import { messages } from './model/wires/messages.js';
import {
  type Agent,
  type HostedServer,
  type HostedSkill,
  type Talk,
  type Transcript,
  kindsIn,
  splitTools,
  type Toolbox,
} from './agent.js';
import { type Dialect, marketplace } from './channels/marketplace.js';
import { withBareSkills } from './channels/plugin-parts.js';
import { folderNameOf, skillFolder } from './channels/skill-folder.js';
import { CLAUDE_VALIDATOR, validateWithClaude } from './claude-validator.js';
import { native } from './open-session.js';
import { partsInClaude } from './probe/parts.js';
import { unreadable } from './session.js';

const PLATFORM = `@anthropic-ai/claude-code-${process.platform}-${process.arch}`;
const DIALECT: Dialect = {
  host: 'claude-code',
  catalogPath: '.claude-plugin/marketplace.json',
  install: 'install',
  uninstall: 'uninstall',
  async loadedHooks(session, id, root) {
    const exited = await session.read(['plugin', 'details', id], { mayFail: true });
    if (root === undefined) throw unreadable('claude plugin list', exited);
    const events = /^ *Hooks \(\d+\)([^(\n]*)/m.exec(exited.stdout.text)?.[1];
    return { root, events: events?.toLowerCase().split(/[\s,]+/) };
  },
};
const TOOLS: Toolbox = {
  read: ['Read', 'Glob', 'Grep'],
  write: ['Edit', 'Write', 'NotebookEdit'],
  exec: ['Bash'],
  network: ['WebFetch', 'WebSearch'],
};
const MODEL_ROLES = ['HAIKU', 'SONNET', 'OPUS', 'FABLE'];

/** A reminder may also bring a hook's words, or a file that the prompt names. */
const REMINDER =
  /<system-reminder>(?:(?! hook (?:additional context|success)|Result of calling)[^])*?<\/system-reminder>/;
const ENVIRONMENT = /# Environment\nYou have been invoked[^]*?Today's date is [\d-]+\./;

const talk: Talk = {
  wire: messages,
  scriptedModel: 'scripted',

  launch(turn, { servers }) {
    const { model, key, permissions, network, probing, resumes } = turn;
    const tools = splitTools(TOOLS, turn);
    const granted = ['Skill', ...tools.granted];
    const isLimited = tools.withheld.some((tool) => !TOOLS.network.includes(tool));
    const settings = { disableSkillShellExecution: !permissions.includes('exec') };
    const options = {
      'output-format': 'stream-json',
      model,
      'permission-mode': 'dontAsk',
      settings: JSON.stringify(settings),
      allowedTools: [...granted, ...servers.map((server) => `${toolPrefix(server)}*`)].join(','),
      ...(isLimited && { tools: granted.join(',') }),
      ...(!network && { disallowedTools: TOOLS.network.join(',') }),
    };
    return {
      args: [
        '--print',
        '--verbose',
        ...(resumes ? ['--continue'] : []),
        ...Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]),
      ],
      env: {
        ANTHROPIC_BASE_URL: MODEL_ADDRESS,
        ANTHROPIC_API_KEY: key,
        // The record names one model, so side jobs and skills that ask for another get this one.
        ...Object.fromEntries(MODEL_ROLES.map((role) => [`ANTHROPIC_DEFAULT_${role}_MODEL`, model])),
        ...(probing && { ENABLE_TOOL_SEARCH: 'false', DISABLE_AUTO_COMPACT: '1' }),
      },
    };
  },
  readOutput,
  shell: (command) => ({ tool: 'Bash', input: { command } }),
  kindsOf: ({ tool }) => kindsIn(TOOLS, tool),
  preamble: new RegExp(`${REMINDER.source}|${ENVIRONMENT.source}`, 'g'),

  offers: (text, { handle }) => new RegExp(`^- ${escapeRegExp(handle)}(?:: | \\(|$)`, 'm').test(text),
  isUnlisted,
  triggerFor(skill) {
    if (!isUnlisted(skill)) return { call: { tool: 'Skill', input: { skill: skill.handle } } };
    return String(skill.fields?.['user-invocable']) === 'false'
      ? undefined
      : { mention: `/${skill.handle}`, alone: true };
  },
  unwrap(text, skill) {
    const [header, folder = ''] = /^Base directory for this skill: (.*)/.exec(text) ?? [];
    const isItsFolder = skill.folder === skill.plugin || folder.split(/[\\/]/).at(-1) === folderNameOf(skill);
    return header && isItsFolder ? text.slice(header.length).replace(/\n\nARGUMENTS: [^]*$/, '') : undefined;
  },
  partsLoaded: partsInClaude,
  toolPrefix,
};

export const claudeCode: Agent = {
  program: {
    command: 'claude',
    package: '@anthropic-ai/claude-code',
    files: [native(`${PLATFORM}/claude`), `${PLATFORM}-musl/claude`, '@anthropic-ai/claude-code/cli.js'],
  },
  env: {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
    DISABLE_AUTOUPDATER: '1',
    // Or the first request goes out without the tools of a server that is slow to start.
    MCP_CONNECTION_NONBLOCKING: 'false',
    MCP_CONNECT_TIMEOUT_MS: '30000',
  },
  channels: (session) =>
    withBareSkills(session, marketplace(session, DIALECT), (skills) => {
      const byFolderName = skills.map((skill) => ({ ...skill, handle: folderNameOf(skill) }));
      return skillFolder(session, '.claude/skills', byFolderName);
    }),
  validator: { name: CLAUDE_VALIDATOR, run: validateWithClaude },
  talk,
};

/** It is for the user alone, or it waits until a file of some kind is touched. */
function isUnlisted({ fields = {} }: HostedSkill): boolean {
  return /^(?:true|yes|on|1)$/i.test(String(fields['disable-model-invocation'])) || Boolean(fields.paths);
}

function toolPrefix({ owner, name }: HostedServer): string {
  return prefixFor(`plugin:${owner}:${name}`);
}

function prefixFor(server: string): string {
  return `mcp__${server.replaceAll(/[^\w-]/g, '_')}__`;
}

function readOutput(stdout: string): Transcript {
  const events = jsonLines(stdout);
  const ofType = (type: string): unknown[] => events.filter((event) => textAt(event, 'type') === type);
  const result = ofType('result').at(-1);
  const answer = textAt(result, 'result');
  return {
    answer,
    toolCalls: ofType('assistant')
      .flatMap((event) => listAt(event, 'message', 'content'))
      .filter((block) => textAt(block, 'type') === 'tool_use').length,
    failedCalls: ofType('user')
      .flatMap((event) => listAt(event, 'message', 'content'))
      .filter((block) => valueAt(block, 'is_error') === true).length,
    error: valueAt(result, 'is_error') === true ? answer || textAt(result, 'subtype') : undefined,
    connected: ofType('system')
      .flatMap((event) => listAt(event, 'mcp_servers'))
      .flatMap((server) =>
        textAt(server, 'status') === 'connected' ? prefixFor(textAt(server, 'name')) : [],
      ),
  };
}
