import { findingMaker, type Wording } from '../../../core/wording.js';

const CHECK_FRONTMATTER =
  'Read what package/skills says of it: hosts drop a skill with such a fault silently.';

const CHECK_PART = 'Read what package/plugins says of this file. Each host has its own format for it.';

export const WORDING = {
  'nothing-to-install': () => ({
    message: 'the release has no skill, plugin or catalog that this host takes',
    fix: 'Check that they shipped, or leave this host out.',
  }),
  'host-refused': ({ reason }: { reason: string }) => ({
    message: reason,
    fix: 'Fix what the host names. The evidence holds all that it printed.',
  }),
  'not-discovered': ({ name }: { name: string }) => ({
    message: `the host does not find ${name} in the release`,
    fix: 'Read what package/skills and package/plugins say of this file.',
  }),
  'not-installed': ({ name }: { name: string }) => ({
    message: `the install succeeded, and yet left ${name} out`,
    fix: 'Read what package/skills and package/plugins say of this file, and check that its name is unique.',
  }),
  'not-listed': ({ name }: { name: string }) => ({
    message: `${name} is installed, and the host does not list it as enabled`,
    fix: 'Read what package/skills and package/plugins say of this file.',
  }),
  'plugin-empty': () => ({
    message: 'the plugin installs, and gives the host nothing: no skill, server, command, agent or hook',
    fix: 'Check that its files shipped, and the paths in its manifest.',
  }),
  'host-stalled': ({ reason }: { reason: string }) => ({
    message: `with the release installed, the host never asks its model: ${reason}`,
    fix: "Check the plugin's hooks, and what its servers do when they start.",
  }),
  'skill-not-offered': ({ name }: { name: string }) => ({
    message: `the host does not tell the model of the skill ${name}`,
    fix: CHECK_FRONTMATTER,
  }),
  'skill-not-loaded': ({ name }: { name: string }) => ({
    message: `the skill ${name} was called for, and its body never reached the model`,
    fix: CHECK_FRONTMATTER,
  }),
  'skill-shadowed': ({ name }: { name: string }) => ({
    message: `calling for ${name} gives the model another text than this skill's body`,
    fix: "Give it a name that no other skill has, the host's own included.",
  }),
  'skill-truncated': ({ name, share }: { name: string; share: number }) => ({
    message: `the host cuts the skill ${name} short: about ${share}% of it reaches the model`,
    fix: 'Move the detail into files that the skill links to.',
  }),
  'skill-preloaded': ({ name }: { name: string }) => ({
    message: `the body of ${name} reaches the model before anything calls for it`,
    fix: 'If that is not meant, take it out of the hook or context file that adds it.',
  }),
  'server-not-offered': ({ name }: { name: string }) => ({
    message: `the host offers the model no tool of the MCP server ${name}`,
    fix:
      "Check that it starts, and that this host can read its path: Claude Code's is ${CLAUDE_PLUGIN_ROOT}, " +
      'Gemini\'s is ${extensionPath}, and Codex needs a relative one with "cwd": ".".',
  }),
  'command-not-loaded': ({ name, reason }: { name: string; reason?: string }) => ({
    message: `the host does not load the command /${name}${reason ? `: ${reason}` : ''}`,
    fix: CHECK_PART,
  }),
  'agent-not-loaded': ({ name, reason }: { name: string; reason?: string }) => ({
    message: `the host does not load the agent ${name}${reason ? `: ${reason}` : ''}`,
    fix: CHECK_PART,
  }),
  'host-validator': ({ field, said }: { field: string; said: string }) => ({
    message: `the host's validator says${field && ` of ${field}`}: ${said}`,
    fix: 'Fix what it names. To see it yourself, run `claude plugin validate` on the folder.',
  }),
  'hook-not-loaded': ({ event }: { event: string }) => ({
    message: `the host loads no hook for the event ${event}, so this one never runs`,
    fix: "Check the event's name and its letter case, and what package/plugins says of this file.",
  }),
  'hook-crashed': ({ event, how }: { event: string; how: string }) => ({
    message: `the ${event} hook fails on a sample of its event (${how})`,
    fix: 'Read its output in the evidence `hooks`. It should exit with 0, or with 2 to refuse.',
  }),
  'hook-refusal-ignored': ({ event, how }: { event: string; how: string }) => ({
    message: `the ${event} hook seems to refuse with another exit code than 2 (${how}), which hosts may take for an error`,
    fix: 'Exit with 2 to block.',
  }),
  'hook-slow': ({ event, seconds }: { event: string; seconds: number }) => ({
    message: `the ${event} hook had not ended after ${seconds} s`,
    fix: 'Let it end sooner, or raise its `timeout`: the session waits for a hook, and stops one that is late.',
  }),
} satisfies Wording;

export const finding = findingMaker(WORDING);
