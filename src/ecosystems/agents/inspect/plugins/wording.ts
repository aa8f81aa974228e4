import { findingMaker, type Wording } from '../../../../core/wording.js';
import type { PluginHost } from '../../read/plugins.js';

const HOSTS: Record<PluginHost, string> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
};
const PATH_FORMS: Record<PluginHost, string> = {
  'claude-code': '${CLAUDE_PLUGIN_ROOT}/FILE',
  codex: './FILE with "cwd": "."',
  gemini: '${extensionPath}/FILE',
};
const SHIP_IT = 'Correct the path, or ship the file: check the `files` list and the ignore files.';

/** docs/findings/skills.md has an entry for each. */
export const PLUGIN_WORDING = {
  'plugin-json-invalid': ({ reason }: { reason: string }) => ({
    message: `This file is not plain JSON: ${reason}.`,
    fix: 'Save it as plain JSON in UTF-8, with no comments or BOM.',
  }),
  'plugin-manifest-swapped': ({ holds }: { holds: 'a catalog' | 'a plugin manifest' }) => ({
    message: `This file holds ${holds}, so the install fails.`,
    fix: 'plugin.json describes one plugin; marketplace.json has `name`, `owner` and a list of `plugins`.',
  }),
  'plugin-field-missing': ({ field, host }: { field: string; host: PluginHost }) => ({
    message: `There is no \`${field}\`, so ${HOSTS[host]} refuses the file.`,
    fix: `Add \`${field}\`.`,
  }),
  'plugin-field-type': ({ field, wanted, host }: { field: string; wanted: string; host: PluginHost }) => ({
    message: `\`${field}\` is not ${wanted}, as ${HOSTS[host]} wants it to be.`,
    fix: `Make it ${wanted}.`,
  }),
  'plugin-name-invalid': ({ name, host }: { name: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} refuses the name "${name}".`,
    fix: 'Use lower-case letters, digits and hyphens.',
  }),
  'plugin-name-mismatch': ({ entry, manifest }: { entry: string; manifest: string }) => ({
    message: `The catalog calls the plugin "${entry}" and its manifest "${manifest}", which Codex refuses.`,
    fix: 'Make the two the same.',
  }),
  'plugin-version-unusable': () => ({
    message: 'There is no version of the form 1.2.3 for hosts to compare.',
    fix: 'Add one, and raise it with each release.',
  }),
  'plugin-key-unknown': ({ key, nearest }: { key: string; nearest: string }) => ({
    message: `Claude Code does not know the key \`${key}\`.`,
    fix: `Remove it, or correct it. The nearest is \`${nearest}\`.`,
  }),
  'plugin-path-invalid': ({ field, path, host }: { field: string; path: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} does not accept "${path}" in \`${field}\`.`,
    fix: 'Start the path with ./ and keep it within the plugin, with no `..`.',
  }),
  'plugin-path-missing': ({ field, path }: { field: string; path: string }) => ({
    message: `\`${field}\` names ${path}, which is not in the release; the plugin installs without it.`,
    fix: SHIP_IT,
  }),
  'plugin-folder-misplaced': ({ name }: { name: string }) => ({
    message: `Hosts do not look for ${name} beside the manifest.`,
    fix: "Move it up, to the plugin's root folder.",
  }),
  'plugin-link-outside': () => ({
    message: 'This symbolic link leads out of the plugin, or nowhere, so it dangles after an install.',
    fix: 'Ship the files themselves in its place.',
  }),

  'catalog-name-reserved': ({ name }: { name: string }) => ({
    message: `The name "${name}" is reserved for Anthropic's repositories, so Claude Code refuses to add the catalog.`,
    fix: 'Choose a name of your own.',
  }),
  'catalog-entry-duplicate': ({ name }: { name: string }) => ({
    message: `Two entries are named "${name}", so only one can be installed.`,
    fix: 'Rename or remove one.',
  }),
  'catalog-source-invalid': ({ entry, why, host }: { entry: string; why: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} cannot install "${entry}": its source ${why}.`,
    fix: 'For a plugin in this release, write the source as a path that starts with ./ and has no `..`.',
  }),
  'catalog-source-missing': ({ entry, folder }: { entry: string; folder: string }) => ({
    message: `"${entry}" is offered from ${folder}, which is no folder of the release.`,
    fix: SHIP_IT,
  }),

  'command-invalid': ({ why, host }: { why: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} ${host === 'gemini' ? 'drops this command' : "ignores this command's settings"}: ${why}.`,
    fix: 'Correct it. A text that holds quotes, brackets or line ends needs quotes around it all.',
  }),
  'agent-invalid': ({ why, host }: { why: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} ${host === 'gemini' ? 'drops this agent' : "ignores this agent's settings"}: ${why}.`,
    fix: 'Give it valid YAML frontmatter with `name` and `description`. Write a text of several lines after `|`.',
  }),

  'mcp-server-invalid': ({ server, why }: { server: string; why: string }) => ({
    message: `The server "${server}" ${why}, so it never starts.`,
    fix: 'Give it a `command` with a list of texts in `args`, or a `url` with `"type": "http"`.',
  }),
  'mcp-path-unportable': ({ server, path, host }: { server: string; path: string; host: PluginHost }) => ({
    message: `${HOSTS[host]} cannot resolve ${path}, so there the server "${server}" never starts.`,
    fix: `For ${HOSTS[host]}, write ${PATH_FORMS[host]}. Each host's manifest can name an MCP config of its own.`,
  }),
  'hook-invalid': ({ why }: { why: string }) => ({
    message: `The hooks do not load: ${why}.`,
    fix: 'Use the form {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]}}.',
  }),
  'plugin-script-missing': ({ user, script }: { user: string; script: string }) => ({
    message: `${user} runs ${script}, which is not in the release.`,
    fix: SHIP_IT,
  }),
  'plugin-script-not-executable': ({ user }: { user: string }) => ({
    message: `${user} runs this file, which has no execute bit.`,
    fix: 'Run `chmod +x` and `git update-index --chmod=+x` on it, or start it through its interpreter.',
  }),
  'plugin-script-crlf': ({ user }: { user: string }) => ({
    message: `${user} runs this file, whose #! line ends in CR, so it cannot start.`,
    fix: 'Save it with LF line endings.',
  }),
} satisfies Wording;

export const finding = findingMaker(PLUGIN_WORDING);
