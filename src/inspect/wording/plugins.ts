import type { PluginHost } from '../../subject/plugins.js';
import { error, findingsFrom, warning } from '../finding.js';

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
  'plugin-json-invalid': (reason: string) =>
    error(
      `hosts cannot read this file: ${reason}`,
      'Save it as plain JSON in UTF-8, with no comments or BOM.',
    ),
  'plugin-manifest-swapped': (holds: 'a catalog' | 'a plugin manifest') =>
    error(
      `this file holds ${holds}, so the install fails`,
      'plugin.json describes one plugin; marketplace.json has `name`, `owner` and a list of `plugins`.',
    ),
  'plugin-field-missing': (field: string, host: PluginHost) =>
    error(`there is no \`${field}\`, so ${HOSTS[host]} refuses the file`, `Add \`${field}\`.`),
  'plugin-field-type': (field: string, wanted: string, host: PluginHost) =>
    error(`\`${field}\` is not ${wanted}, so ${HOSTS[host]} refuses the file`, `Make it ${wanted}.`),
  'plugin-name-invalid': (name: string, host: PluginHost) =>
    error(`${HOSTS[host]} refuses the name "${name}"`, 'Use lower-case letters, digits and hyphens.'),
  'plugin-name-mismatch': (entry: string, manifest: string) =>
    error(
      `the catalog calls the plugin "${entry}" and its manifest "${manifest}", so Codex refuses to install it`,
      'Make the two the same.',
    ),
  'plugin-version-unusable': () =>
    warning(
      'there is no version of the form 1.2.3 for hosts to compare',
      'Add one, and raise it with each release.',
    ),
  'plugin-key-unknown': (key: string, nearest: string) =>
    warning(
      `Claude Code does not know the key \`${key}\``,
      `Remove it, or correct it. The nearest is \`${nearest}\`.`,
    ),
  'plugin-path-invalid': (field: string, path: string, host: PluginHost) =>
    error(
      `${HOSTS[host]} does not accept "${path}" in \`${field}\``,
      'Start the path with ./ and keep it within the plugin, with no `..`.',
    ),
  'plugin-path-missing': (field: string, path: string) =>
    error(`\`${field}\` names ${path}, which is not in the release; the plugin installs without it`, SHIP_IT),
  'plugin-folder-misplaced': (name: string) =>
    error(`hosts do not look for ${name} beside the manifest`, "Move it up, to the plugin's root folder."),
  'plugin-link-outside': () =>
    error(
      'this symbolic link leads out of the plugin, or nowhere, so it dangles after an install',
      'Ship the files themselves in its place.',
    ),

  'catalog-name-reserved': (name: string) =>
    error(
      `the name "${name}" is reserved, so Claude Code refuses to add the catalog`,
      'Choose a name of your own.',
    ),
  'catalog-entry-duplicate': (name: string) =>
    error(`two entries are named "${name}", so only one can be installed`, 'Rename or remove one.'),
  'catalog-source-invalid': (entry: string, why: string, host: PluginHost) =>
    error(
      `${HOSTS[host]} cannot install "${entry}": its source ${why}`,
      'For a plugin in this release, write the source as a path that starts with ./ and has no `..`.',
    ),
  'catalog-source-missing': (entry: string, folder: string) =>
    error(`"${entry}" is offered from ${folder}, which is no folder of the release`, SHIP_IT),

  'mcp-server-invalid': (server: string, why: string) =>
    error(
      `the server "${server}" ${why}, so it never starts`,
      'Give it a `command` with a list of texts in `args`, or a `url`.',
    ),
  'mcp-path-unportable': (server: string, path: string, host: PluginHost) =>
    error(
      `${HOSTS[host]} cannot resolve ${path}, so there the server "${server}" never starts`,
      `For ${HOSTS[host]}, write ${PATH_FORMS[host]}. Each host's manifest can name an MCP config of its own.`,
    ),
  'hook-invalid': (why: string) =>
    error(
      `${why}, so the hooks do not load`,
      'Use the form {"hooks": {"EVENT": [{"hooks": [{"type": "command", "command": "..."}]}]}}.',
    ),
  'plugin-script-missing': (user: string, script: string) =>
    error(`${user} runs ${script}, which is not in the release`, SHIP_IT),
  'plugin-script-not-executable': (user: string) =>
    error(
      `${user} runs this file, which has no execute bit`,
      'Run `chmod +x` and `git update-index --chmod=+x` on it, or start it through its interpreter.',
    ),
  'plugin-script-crlf': (user: string) =>
    error(
      `${user} runs this file, whose #! line ends in CR, so it cannot start`,
      'Save it with LF line endings.',
    ),
};

export const found = findingsFrom(PLUGIN_WORDING);
