import type { Finding } from '../../../core/generated/types.js';
import { textsOf } from '../../../core/json.js';
import { errorIf } from '../../../core/wording.js';
import { declares, hasDependencies } from '../read/audience.js';
import { findFile, tidyPath } from '../read/files.js';
import { installScriptsOf, type Manifest } from '../read/manifest.js';
import { missingTarget } from './missing-target.js';
import type { Package } from './package.js';
import { finding } from './wording.js';

/** One simple command that an install runs, whatever happened before it. */
interface InstallCommand {
  event: string;
  words: string[];
  /** Nothing ran before it that could have written its file. */
  first: boolean;
}

const WORD = /&&|\|\||[;|&]|(?:"(?:\\.|[^"\\])*"|'[^']*'|[^\s;|&"'])+/g;
/** After one of these, what runs, or where, is not known without running it. */
const BRANCH = /^(\|\||if|test|\[\[?|cd|exit|\(.*)$/;
const NODE_FLAG_WITH_VALUE = /^(-r|--require|--import|--loader|-C|--conditions)$/;
const MOST_SCRIPT_NESTING = 8;

export function checkInstallScripts(pkg: Package): Finding[] {
  const { manifest, tree } = pkg;
  return installCommands(manifest).flatMap(({ event, words, first }): Finding[] => {
    const place = pkg.placeOf('scripts', event);
    const [program = ''] = words;
    if (textsOf(manifest.devDependencies).has(program) && !declares(manifest, program)) {
      // A dependency may bring a command of the same name; the install itself shows whether one does.
      const isError = !hasDependencies(manifest);
      return [finding('install-script-dev-tool', errorIf(isError), { event, program }, place)];
    }
    const target = fileRunBy(words);
    if (target === undefined || findFile(tree, tidyPath(target)) !== undefined) return [];
    const harmless = first ? undefined : 'an earlier command may write it';
    return [
      missingTarget(pkg, 'install-script-missing', { field: `scripts.${event}`, target, harmless }, place),
    ];
  });
}

/** The shipped files that install scripts run. */
export function installScriptFiles({ manifest, tree }: Package): string[] {
  return installCommands(manifest).flatMap(({ words }) => {
    const target = fileRunBy(words);
    return target === undefined ? [] : (findFile(tree, tidyPath(target)) ?? []);
  });
}

function installCommands(manifest: Manifest): InstallCommand[] {
  const scripts = textsOf(manifest.scripts);
  return [...installScriptsOf(manifest)]
    .flatMap(([event, script]) => commandsIn(script, scripts).map((words) => ({ event, words })))
    .map((command, index) => ({ ...command, first: index === 0 }));
}

/** The commands of a script up to its first branch, with `npm run` followed. */
function commandsIn(script: string, scripts: Map<string, string>, depth = 0): string[][] {
  const commands: string[][] = [[]];
  for (const [word] of script.matchAll(WORD)) {
    const current = commands.at(-1) ?? [];
    if (word === '||' || (current.length === 0 && BRANCH.test(word))) break;
    if (/^[;|&]/.test(word)) commands.push([]);
    else if (current.length > 0 || !/^\w+=/.test(word)) current.push(word.replace(/^(["'])(.*)\1$/s, '$2'));
  }
  return commands.flatMap((words) => {
    const called = /^(?:npm|pnpm|yarn) run(?:-script)? (\S+)/.exec(words.join(' '))?.[1];
    if (called === undefined) return words.length > 0 ? [words] : [];
    return depth < MOST_SCRIPT_NESTING ? commandsIn(scripts.get(called) ?? '', scripts, depth + 1) : [];
  });
}

/** The package's own file that a command runs, if its words say so plainly. */
function fileRunBy([program = '', ...args]: readonly string[]): string | undefined {
  let file: string | undefined;
  if (/^(node|sh|bash)$/.test(program)) {
    const at = args.findIndex(
      (arg, index) => !arg.startsWith('-') && !NODE_FLAG_WITH_VALUE.test(args[index - 1] ?? ''),
    );
    const isCode = /^(-[ecp]|--eval|--print)$/.test(args[at - 1] ?? '');
    file = isCode
      ? /^(?:require|import)\(['"](\.\/[^'"]+)['"]\)(?!\.catch)/.exec(args[at] ?? '')?.[1]
      : args[at];
  } else if (program.includes('/')) {
    file = program;
  }
  return file === undefined || /^(\/|\.\.)|[$%*`<>]|node_modules/.test(file) ? undefined : file;
}
