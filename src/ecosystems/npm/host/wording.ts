import { findingMaker, type Words } from '../../../core/wording.js';
import { isRequireOfEsm } from './probe/diagnose.js';

/** `what` is an attempt, such as `require("x")` or `the command x`. */
interface Load {
  what: string;
  error: string;
}

interface Command {
  name: string;
}

interface Install {
  label: string;
  /** npm's own words. */
  cause?: string;
}

export const BLOCKED_BY = 'npm 12, pnpm, Yarn 4 and Bun block install scripts by default.';
const USE_COMMONJS = 'Use a version of that module which has a CommonJS build, or import() it';

const fails = ({ what, error }: Load): string => `${what} fails. ${error}.`;

function formatFix(error: string): string {
  if (isRequireOfEsm({ error })) return USE_COMMONJS;
  return 'Name ES modules .mjs, or put "type": "module" in the package.json above them';
}

export const WORDING = {
  'install-failed': ({ label, cause, notServed }: Install & { notServed?: boolean }): Words => ({
    message: `npm cannot install ${label}: ${cause ?? 'it stops with no message, as it does on a specifier such as workspace:.'}`,
    fix: notServed
      ? 'Publish that version, or log in to its registry, and run again; or depend on one that is published. For a sibling that is published along with this release, use `with`.'
      : 'Depend only on published versions that fit together. For a sibling that is published along with this release, use `with`.',
  }),
  'install-failed-on-host': ({ installer, label, cause }: Install & { installer: string }): Words => ({
    message: `${installer} cannot install ${label}, though npm can: ${cause}`,
    fix: `Depend only on versions from a registry, in ranges that ${installer} can read. Its own output is in the evidence.`,
  }),
  'runtime-limit': ({ runtime, error }: { runtime: string; error: string }): Words => ({
    message: `On ${runtime}, which the release does not promise: ${error}`,
    fix: `Nothing, unless it should work there. To make this an error, name ${runtime} under "engines".`,
  }),
  'install-refused': ({ label, cause }: Install): Words => ({
    message: `npm refuses to install ${label}, which depends on a git repository or a URL: ${cause}`,
    fix: 'Depend on a version from a registry. From npm 12 on, each user would have to pass --allow-git or --allow-remote.',
  }),
  'install-outside-registry': ({ name, source }: Command & { source: string }): Words => ({
    message: `A dependency brings ${name} from ${source}. npm 12 refuses that by default, so its users cannot install this release.`,
    fix: `Find the dependency with \`npm explain ${name}\`, and move to a version that takes it from a registry.`,
  }),
  'optional-not-published': ({ name, specifier }: Command & { specifier: string }): Words => ({
    message: `optionalDependencies has "${name}": "${specifier}", which the registry does not have. npm leaves it out and says nothing, so the release lacks it wherever it is needed.`,
    fix: `Publish that version of ${name} and run again, or correct the version. For a sibling that is published along with this release, use \`with\`.`,
  }),
  'needs-install-script': ({ names, error }: { names: string; error: string }): Words => ({
    message: `The release works only once the install scripts of ${names} have run. ${BLOCKED_BY} Without them: ${error}`,
    fix: 'Ship what the script makes, as files or as optional packages for each platform. Or tell users in the README to approve it.',
  }),
  'install-script-failed': ({
    name,
    command,
    timedOut,
  }: Command & { command?: string; timedOut: boolean }): Words => ({
    message: `The install script of ${name} ${timedOut ? 'does not end' : 'fails'}${command ? `: ${command}` : '.'}`,
    fix: 'Make the script work from the published files alone, or move it to "prepare", which consumers never run.',
  }),
  'command-not-linked': ({ name, path }: Command & { path: string }): Words => ({
    message: `The package installs, but there is no command ${name}.`,
    fix: `Ship ${path}, or remove the command from "bin".`,
  }),
  'load-missing-package': (facts: Load & { absent?: string; dependency?: string }): Words => ({
    message: fails(facts),
    fix:
      facts.dependency === undefined
        ? `Add ${facts.absent} to "dependencies". If it is meant to be optional, load it only where it is used.`
        : `${facts.dependency} needs ${facts.absent}, and no install brings it. Add it to "dependencies", or use another version of ${facts.dependency}.`,
  }),
  'load-missing-file': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Ship that file: build before you pack, and check "files" and .npmignore. If it did ship, spell its path in full, with its extension and letter case.',
  }),
  'load-module-format': (facts: Load): Words => ({
    message: fails(facts),
    fix: isRequireOfEsm(facts)
      ? `${USE_COMMONJS}.`
      : facts.error.includes('ESM graph with top-level await')
        ? 'Take the top-level await out of every module that `require` reaches, or load that module only with import().'
        : 'Make each file\'s syntax match its format: .mjs or "type": "module" for import and export, .cjs for require, module and __dirname.',
  }),
  'load-missing-export': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Check that the lowest and highest version in range have that export. From CommonJS, import the default and read the name from it.',
  }),
  'load-unresolved': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Name a JavaScript file in full, by a path that "exports" offers. Import JSON with { type: "json" }.',
  }),
  'load-syntax': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Ship compiled JavaScript, in syntax that the Node versions in "engines" can read.',
  }),
  'load-needs-bundler': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Only a bundler can import that kind of file. If Node should load this, compile the import away.',
  }),
  'load-other-runtime': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'That belongs to another runtime. If Node should load this, test for it before use, or build for Node too. In a UMD wrapper, use globalThis.',
  }),
  'load-throws': (facts: Load): Words => ({
    message: fails(facts),
    fix: 'Make it load in a fresh project, with no config and no variables; throw when it is used instead.',
  }),
  'load-needs-newer-node': ({
    what,
    error,
    range,
    fallback,
  }: Load & { range?: string; fallback?: string }): Words => ({
    message: `${what} fails before Node 20.19 and 22.12, ${range === undefined ? 'and no engines.node rules those out' : `which engines.node (${range}) allows`}. ${error}.`,
    fix: `${fallback ? `Mend ${fallback}, which those versions get in place of "module-sync"` : formatFix(error)}. Or set engines.node to "^20.19.0 || >=22.12.0".`,
  }),
  'load-never-returns': ({ what, error }: Load): Words => ({
    message: `${what} never returns: ${error}.`,
    fix: 'Keep what an entry does as it loads to definitions. Start a program from a file under "bin".',
  }),
  'load-exports-nothing': ({ what, path }: { what: string; path: string }): Words => ({
    message: `${what} gives an empty module: ${path} is written for CommonJS, but Node runs it as an ES module.`,
    fix: 'Name that build .cjs, or offer an ES build in its place.',
  }),
  'bin-cannot-start': ({ name, error }: Command & { error: string }): Words => ({
    message: `The command ${name} does not start: ${error}.`,
    fix: 'Make the first line of its file #!/usr/bin/env node, with no byte order mark, and ship whatever it runs.',
  }),
  'bin-dead-through-link': ({ name }: Command): Words => ({
    message: `The command ${name} does nothing when it is run through the link that npm makes, though its file works when run directly.`,
    fix: 'Its "am I the main module" test compares process.argv[1], which is the link. Compare realpathSync(process.argv[1]), or drop the test.',
  }),
  'bin-silent': ({ name }: Command): Words => ({
    message: `The command ${name} exits 0 and prints nothing, with --help, with --version and with no argument, and reads no input.`,
    fix: 'Check that "bin" names the file that runs the program, and that its "am I the main module" test holds. Answer --help.',
  }),
  'bin-version': ({ name, printed, version }: Command & { printed: string; version: string }): Words => ({
    message: `${name} --version prints ${printed}, but this release is ${version}.`,
    fix: "Read the version from the package's own package.json at run time, or build again after you change it.",
  }),
  'bin-version-of-project': ({ name }: Command): Words => ({
    message: `${name} --version prints the version of the project that it is run in.`,
    fix: "Find package.json from the command's own file (import.meta.url or __dirname), not from the current folder.",
  }),
  'types-unresolved': ({ what, error }: Load): Words => ({
    message: `TypeScript finds no declarations for ${what}. ${error}`,
    fix: 'Ship the declarations, and name them in a "types" condition of "exports" or put them beside the JavaScript (.d.mts for .mjs, .d.cts for .cjs).',
  }),
  'types-import-missing': ({ path, specifier }: { path: string; specifier: string }): Words => ({
    message: `${path} imports ${specifier}, whose declarations are not in the archive, so those types are lost.`,
    fix: 'Ship every declaration file that the build writes, and have it rewrite path aliases.',
  }),
  'types-import-undeclared': ({ path, name }: { path: string; name: string }): Words => ({
    message: `${path} imports types from ${name}, which a consumer does not get, so they become any.`,
    fix: `Add ${name}, or its @types package, to "dependencies" or "peerDependencies".`,
  }),
  'types-bundler-only': ({ path }: { path: string }): Words => ({
    message: `An import in ${path} resolves under "moduleResolution": "bundler" but not under "nodenext".`,
    fix: 'Give relative imports their .js extension in the source.',
  }),
  'types-name-missing': ({ path, error }: { path: string; error: string }): Words => ({
    message: `${path} names something that does not exist, under any settings. ${error}`,
    fix: 'Export or import that declaration, or stop the build from stripping it. Users get this error, or `any` under skipLibCheck.',
  }),
  'types-syntax': ({ path, error }: { path: string; error: string }): Words => ({
    message: `TypeScript cannot parse ${path}: ${error}`,
    fix: 'Correct the declaration. skipLibCheck does not hide this from users.',
  }),
};

export const finding = findingMaker(WORDING);
