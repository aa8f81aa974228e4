import type { Ecosystem } from '../../core/ecosystem.js';
import type { HostCommands } from '../../core/generated/types.js';
import { MARKDOWN_FILE } from '../../core/subject.js';
import { lifecycleCases } from '../../plan/host-cases.js';

/** What holds for any release, whatever else it is. */
export const files: Ecosystem = {
  name: 'files',
  manifests: ['plugin.json', 'server.json', 'Cargo.toml', 'pyproject.toml'],
  checks: [
    {
      name: 'versions',
      applies: async (subject) =>
        subject.isNpmPackage || (await import('../mcp/read/servers.js')).hasPluginFiles(subject),
      untested: 'Versions written in code or prose.',
      load: async () => (await import('./inspect/versions.js')).inspectVersions,
    },
    {
      name: 'files',
      setting: 'required_files',
      untested: 'What the files say.',
      load: async () => (await import('./inspect/files.js')).inspectFiles,
    },
    {
      name: 'links',
      applies: (subject) => [...subject.files.keys()].some((path) => MARKDOWN_FILE.test(path)),
      untested: 'Links in files other than Markdown.',
      load: async () => (await import('./inspect/links.js')).inspectLinks,
    },
    {
      name: 'privacy',
      kind: 'negative',
      setting: 'private_patterns',
      untested: 'Private material that matches no known name or pattern.',
      load: async () => (await import('./inspect/privacy.js')).inspectPrivacy,
    },
    {
      name: 'secrets',
      kind: 'negative',
      validators: ['@secretlint/secretlint-rule-preset-recommend'],
      untested: 'Secrets of an unknown form, and any inside nested archives.',
      load: async () => (await import('./inspect/secrets.js')).inspectSecrets,
    },
  ],
  hosts: [
    {
      name: 'tree',
      runs: ['inspect', 'exec'],
      cases: () => [],
      load: async (context) => (await import('./host/tree.js')).treeHost(context),
    },
  ],
  customHost: {
    name: 'custom',
    runs: ['exec'],
    cases: (_subject, spec) => lifecycleCases(spec),
    load: async (context, spec) =>
      (await import('./host/commands.js')).commandsHost(context, spec, spec.commands as HostCommands),
  },
};
