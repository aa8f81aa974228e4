/** What a pass of each built-in case says, for a reader who has not seen the docs. A pass may still have warnings. */
export const BUILT_IN_SHOWS: ReadonlyMap<string, string> = new Map([
  [
    'package/manifest',
    'The name and version are valid, and a consumer can install each dependency as it is written.',
  ],
  ['package/entries', 'No error in main, exports, imports, bin and types, or in whether their files ship.'],
  [
    'package/imports',
    'No error in the imports of the code that the entries reach: files ship, and packages are declared.',
  ],
  ['package/publint', 'publint found no error that a user of the release would meet.'],
  [
    'package/mcp',
    "No error in server.json or in a bundle's manifest, or in how they agree with the package.",
  ],
  ['package/skills', 'No SKILL.md has an error under the Agent Skills spec, as real hosts read it.'],
  [
    'package/plugins',
    'No error in the plugin manifests, catalogs, MCP configs and hooks, or in the paths that they name.',
  ],
  ['package/versions', 'No error in whether the manifests and catalogs agree on the version.'],
  [
    'package/files',
    'Every file that the publisher requires ships. A missing README or licence is a warning.',
  ],
  [
    'package/links',
    "No link that a skill's instructions rely on is broken. Other broken links are warnings.",
  ],
  ['package/privacy', 'No error in a search for .env files, credential files and private patterns.'],
  ['package/secrets', 'No error in a search for tokens, keys and passwords.'],
  [
    'host/lifecycle',
    "The host's steps, from finding the release to removing it, were each observed to work.",
  ],
  [
    'package/previous',
    'Its manifests take nothing from users of the previous release that its version does not allow.',
  ],
  ['host/previous', 'What was compared works as on the previous release, or its version allows the break.'],
  ['host/absent', 'The probe that finds the installed release finds nothing without it.'],
  ['host/entries', 'The installed entries load, by import and by require where they offer them.'],
  ['host/bins', 'Each command is linked, and starts through its link.'],
  ['host/types', 'A TypeScript consumer resolves the declarations that the package promises.'],
  ['host/examples', "The README's examples that can run here use the package in ways that it allows."],
]);
