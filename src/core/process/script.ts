// `bash -e` goes on after some commands that fail, so a check written with one of them could never fail its script.
import { createRequire } from 'node:module';
import type * as Unbash from 'unbash';
import { isObject } from '../json.js';

type Statement = Unbash.Statement;
type Part = Statement['command'];

const MAY_BE_IGNORED = /!\s|\[\[|\(\(/;
const READS_STATUS = /\$\{?(?:\?|PIPESTATUS)/;
/** The keys of the syntax tree below which a failure is a question, or belongs to a word and not to the script. */
const NOT_SEARCHED = new Set(['clause', 'name', 'prefix', 'suffix', 'redirects', 'word', 'wordlist']);

/** The script with `|| false` after each `! command`, `[[ ]]` and `(( ))`, so that it stops there in every bash. */
export function withEveryFailureFatal(script: string): string {
  if (!MAY_BE_IGNORED.test(script)) return script;
  return statementListsOf(script)
    .flatMap((list) => list.filter((_, index) => !readsStatus(script, list[index + 1])))
    .filter(({ background }) => !background)
    .flatMap(({ command }) => (command.type === 'AndOr' ? command.commands.slice(-1) : command))
    .filter(isIgnoredByBash)
    .flatMap(({ pos, end }) => [
      { at: pos, text: '{ ' },
      { at: end, text: ' || false; }' },
    ])
    .sort((a, b) => b.at - a.at)
    .reduce((edited, { at, text }) => edited.slice(0, at) + text + edited.slice(at), script);
}

/** The first command that may fail unnoticed because `&&` follows it and more of the script comes after. */
export function uncheckedBeforeAnd(script: string): string | undefined {
  if (!script.includes('&&')) return undefined;
  const [statements = []] = statementListsOf(script);
  const textOf = ({ pos, end }: Part): string => script.slice(pos, end);
  const isTest = (text = ''): boolean => /^(?:\[\[?|test|\(\()\s/.test(text);
  for (const [index, { command, background }] of statements.slice(0, -1).entries()) {
    if (command.type !== 'AndOr' || command.operators.includes('||')) continue;
    if (background || readsStatus(script, statements[index + 1])) continue;
    const parts = command.commands.map(textOf);
    // `[ -f x ] && rm x` and `greet --bad && exit 1` are short forms of `if`.
    if (/^(?:exit|false|\{)(?:\s|$)/.test(parts.at(-1) ?? '')) continue;
    if (!isTest(parts[0]) || isTest(parts.at(-1))) return parts[0];
  }
  return undefined;
}

/** bash 3.2, which macOS has, also ignores a failing `[[ ]]` and `(( ))`. */
function isIgnoredByBash(part: Part): boolean {
  if (part.type === 'Redirected') return isIgnoredByBash(part.command);
  if (part.type === 'Pipeline') return part.prefixes.some(({ type }) => type === 'Negation');
  return part.type === 'TestCommand' || part.type === 'ArithmeticCommand';
}

/** A script that looks at `$?` handles the failure itself. */
function readsStatus(script: string, next: Statement | undefined): boolean {
  return next !== undefined && READS_STATUS.test(script.slice(next.pos, next.end).split('\n')[0] ?? '');
}

/** Outermost first. A script that does not parse has none, and bash reports what is wrong with it. */
function statementListsOf(script: string): (readonly Statement[])[] {
  const { parse } = createRequire(import.meta.url)('unbash') as typeof Unbash;
  const tree = parse(script);
  return tree.errors?.length ? [] : listsBelow(tree);
}

function listsBelow(node: unknown): (readonly Statement[])[] {
  if (Array.isArray(node)) return node.flatMap(listsBelow);
  if (!isObject(node)) return [];
  const isList = node['type'] === 'Script' || node['type'] === 'CompoundList';
  const below = Object.keys(node).flatMap((key) => (NOT_SEARCHED.has(key) ? [] : listsBelow(node[key])));
  return isList ? [node['commands'] as Statement[], ...below] : below;
}
