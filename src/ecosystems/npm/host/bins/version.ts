import { join } from 'node:path';
import type { Finding } from '../../../../core/generated/types.js';
import { textOf, textsOf } from '../../../../core/json.js';
import { escapeRegExp, lineAt } from '../../../../core/text.js';
import { errorIf, type Place } from '../../../../core/wording.js';
import { readShipped } from '../../../../subject/locate.js';
import { isScript } from '../../read/files.js';
import { manifestIn } from '../../read/manifest.js';
import type { Start } from './start.js';
import type { Installed } from '../probe/inside.js';
import { finding } from '../wording.js';

const VERSION_LINE = /^(.*?)(?<![\w.-])v?(\d+\.\d+\.\d+(?:-[\w.-]*\w)?)(?![\w]|\.\d)/;
const MOST_LINES = 3;
/** No release has this version, so a command that prints it has read the project's package.json. */
export const PROJECT_VERSION = '987.654.321';

/** Commands print all sorts of things for `--version`, so only what is clearly their own version is compared. */
export function checkVersion(installed: Installed, name: string, start: Start): Finding | undefined {
  const version = (installed.subject.release.version ?? '').replace(/\+.*/, '');
  const lines = (start.stdout || start.stderr).split('\n');
  const all = lines.map((line) => VERSION_LINE.exec(line)).filter((match) => match !== null);
  // Some commands answer and exit 1. Anything more than the answer may be a complaint that quotes a version.
  const isAnswer = start.exit === 0 || (lines.length === 1 && all[0]?.[0] === start.stdout);
  if (!isAnswer || all.some((match) => match[2] === version)) return undefined;

  // A long output is help, or a banner with the version alone on the line below it.
  const stated = lines.length > MOST_LINES ? all.filter(([text]) => text === lines.at(-1)) : all;
  const printed = stated.find(([, label = '']) => namesItself(installed, name, label))?.[2];
  if (printed === undefined) return undefined;
  if (printed === PROJECT_VERSION) {
    // A tool that works on a project's version may mean just that.
    const isItsJob = /version|release|bump/i.test(`${name} ${textOf(installed.manifest.description)}`);
    return finding('bin-version-of-project', errorIf(!isItsJob), { name }, { path: 'package.json' });
  }
  const place = whereWritten(installed, printed);
  if (isOfDependency(installed, printed) && place === undefined) return undefined;
  // A wrapper answers for the program that it starts, and 1.2.3-4 is often the fourth packaging of 1.2.3.
  const mayBeWrapped =
    (place === undefined && start.spawned) || !start.isNode || version.startsWith(`${printed}-`);
  return finding('bin-version', errorIf(!mayBeWrapped), { name, printed, version }, place);
}

/** Whether the words before a version name this package or this command, and no other program. */
function namesItself({ subject }: Installed, name: string, label: string): boolean {
  const wordsOf = (text: string): string[] => text.toLowerCase().match(/[a-z\d]+/g) ?? [];
  const own = wordsOf(`${subject.release.name} ${name} version cli v`);
  const words = wordsOf(label);
  return words.every((word) => own.includes(word)) || own.includes(words.join(''));
}

function isOfDependency({ manifest, modules }: Installed, version: string): boolean {
  const names = ['dependencies', 'peerDependencies'].flatMap((field) => [...textsOf(manifest[field]).keys()]);
  return names.some((name) => manifestIn(join(modules, name))?.version === version);
}

/** The first shipped script that holds the version in quotes. */
function whereWritten({ subject }: Installed, version: string): Place | undefined {
  const quoted = new RegExp(`["'\`][^"'\`\\n]{0,40}(?<![\\d.^~])${escapeRegExp(version)}(\\\\n)?["'\`]`);
  for (const path of [...subject.files.keys()].filter(isScript)) {
    const text = readShipped(subject, path)?.toString() ?? '';
    const at = text.includes(version) ? text.search(quoted) : -1;
    if (at !== -1) return { path, line: lineAt(text, at) };
  }
  return undefined;
}
