import type { Words } from '../../../../core/wording.js';

export interface Named {
  /** Where package.json names it, such as `main` or `exports["./x"].import`. */
  field: string;
  target: string;
  /** A shipped file that the target may have meant. */
  near?: string;
  /** Why no user is affected. Without such a reason, the finding is an error. */
  harmless?: string;
}

export const SHIP_IT = 'Build before you pack, and check that "files" and .npmignore let it through';

function absent({ field, target, harmless }: Named, effect: string): string {
  const ending = harmless === undefined ? `, so ${effect}` : `; ${harmless}`;
  return `${field} names ${target}, which is not in the archive${ending}.`;
}

function shipOrCorrect({ near, target }: Named, otherwise: string): string {
  return near === undefined
    ? `Ship ${target}. ${SHIP_IT}. ${otherwise}`
    : `Write the file's full name: ./${near}.`;
}

export const ENTRY_WORDING = {
  'package-empty': (): Words => ({
    message: 'The archive holds nothing but package.json and files such as the README.',
    fix: `${SHIP_IT.replace(' it ', ' the output ')}.`,
  }),
  'entry-missing': (facts: Named): Words => ({
    message: absent(facts, 'loading it fails'),
    fix: shipOrCorrect(facts, 'If the file was renamed or dropped, correct package.json.'),
  }),
  'types-missing': (facts: Named): Words => ({
    message: absent(facts, 'TypeScript users get no declarations'),
    fix: shipOrCorrect(facts, 'If the build writes declarations elsewhere, or none, correct package.json.'),
  }),
  'bin-missing': (facts: Named): Words => ({
    message: absent(facts, 'npm installs no such command, and says nothing'),
    fix: shipOrCorrect(facts, 'If there is no such command, remove it from "bin".'),
  }),
  'install-script-missing': (facts: Named): Words => ({
    message: absent(facts, 'the script crashes on every install'),
    fix: shipOrCorrect(facts, 'If the script is only for development, move it to "prepare".'),
  }),
  'entry-case': ({ field, target, lookalike }: Named & { lookalike: string }): Words => ({
    message: `${field} names ${target}, but the file is ${lookalike}. That fails where letter case counts, as on Linux.`,
    fix: 'Spell the path in package.json as the file is spelled.',
  }),
  'entry-not-compiled': ({ path }: { path: string }): Words => ({
    message: `The entry ${path} is TypeScript, which Node refuses to run from node_modules.`,
    fix: 'Point "main" or "exports" at the compiled JavaScript. npm does not apply "publishConfig" to those fields.',
  }),
  'exports-root-missing': ({ ways, name }: { ways: string[]; name: string }): Words => ({
    message: `exports gives Node nothing for ${ways.map((way) => `${way}("${name}")`).join(' or ')}, and Node does not fall back to "main".`,
    fix: 'Give "exports" a "." key with a "default" condition, or with both "import" and "require".',
  }),
  'exports-keys-mixed': ({ key }: { key: string }): Words => ({
    message: `exports mixes subpaths with the key "${key}", so Node rejects the whole map.`,
    fix: `Write "./${key}" if it is a subpath. If it is a condition, move it below ".".`,
  }),
  'exports-target-invalid': ({ field, value }: { field: string; value: unknown }): Words => ({
    message: `${field} is ${JSON.stringify(value)}, which Node rejects: a target must start with ./ and stay in the package.`,
    fix:
      typeof value === 'string' && !/^\.\.?\/|^\/|node_modules/.test(value)
        ? `Write "./${value}".`
        : 'Name a file of this package, as "./path", with no ".." or "node_modules" in it.',
  }),
  'exports-pattern-empty': ({ field, target, harmless }: Named): Words => ({
    message: `${field} is ${target}, which matches no file in the archive${harmless ? `; ${harmless}` : ''}.`,
    fix: `Correct the pattern or remove it. If a folder is missing: ${SHIP_IT.toLowerCase()}.`,
  }),
  'bin-no-shebang': ({ path }: { path: string }): Words => ({
    message: `${path} is a command but does not start with #!, so the shell runs it as a shell script.`,
    fix: 'Make its very first line #!/usr/bin/env node.',
  }),
  'bin-bom': ({ path }: { path: string }): Words => ({
    message: `${path} has a byte order mark before its #!, so the system does not see the shebang.`,
    fix: 'Save it as UTF-8 without a byte order mark.',
  }),
  'bin-crlf': ({ path }: { path: string }): Words => ({
    message: `The shebang of ${path} ends in CR. npm repairs that, but under Yarn and others Linux and macOS look for "node\\r".`,
    fix: `Save it with LF line endings, and keep them with "${path} text eol=lf" in .gitattributes.`,
  }),
  'bin-interpreter': ({ path, interpreter }: { path: string; interpreter: string }): Words => ({
    message: `The shebang of ${path} names "${interpreter}", which other machines may not have.`,
    fix: 'Let the system find the program, as in #!/usr/bin/env node.',
  }),
  'install-script-dev-tool': ({ event, program }: { event: string; program: string }): Words => ({
    message: `scripts.${event} runs ${program}, a devDependency, which consumers do not get.`,
    fix: `Move the command to "prepare", or move ${program} to "dependencies".`,
  }),
};
