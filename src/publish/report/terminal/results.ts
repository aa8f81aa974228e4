// One result in words: its outcome, and for one that did not pass, expected beside observed.
import { isBuiltIn } from '../../../core/assessment.js';
import type { Check, Finding, Result } from '../../../core/generated/types.js';
import { count } from '../../../core/text.js';
import { plainLine, plainText } from '../plain-text.js';
import { placeOf } from '../wording.js';
import type { Style } from './style.js';

/** The end of each stream of the results that did not pass. */
export type Outputs = ReadonlyMap<Result, Readonly<Record<string, string>>>;

const TAIL_LINES = 8;
const TAIL_CHARACTERS = 1000;
/** The frames and the footer of a crash in Node, which would push its cause out of the tail. */
const STACK_NOISE = /^(?: {4}at .*|Node\.js v\d.*|)(?:\n|$)/gm;
/** Advice that is of no use without the output. */
const READ_OUTPUT = /^Read (its|the) (output|stderr)\b/;
const MOST_ERRORS = 10;
const MOST_WARNINGS = 3;

export function outcomeWord({ result, reason, arm }: Result, style: Style): string {
  if (arm) return style.dim(`${arm} ${result}`);
  if (result === 'pass') return style.green('pass');
  return result === 'fail' ? style.red('FAIL') : style.yellow(`partial (${reason})`);
}

/** The host `tree` only unpacks, so it is not named. */
export function caseOn({ case_id_or_command: { id }, host_and_version: { name } }: Result): string {
  return plainLine(name === 'tree' ? id : `${id} on ${name}`);
}

export function tailsOf(output: Readonly<Record<string, string>>): Record<string, string> {
  const tail = (text: string): string => {
    const told = text.slice(-8 * TAIL_CHARACTERS).replaceAll(STACK_NOISE, '');
    return told.slice(-TAIL_CHARACTERS).trimEnd().split('\n').slice(-TAIL_LINES).join('\n');
  };
  const streams = Object.entries(output).filter(([label]) => /\b(stdout|stderr|response)\b/.test(label));
  return Object.fromEntries(streams.map(([label, text]) => [label, tail(text)]));
}

/** What a reader needs to know of a result beyond its outcome. Every line is someone else's text, so each has a prefix. */
export function explain(result: Result, outputs: Outputs, style: Style): string[] {
  const { checks, findings, errors_total, findings_total, detail, next } = result.observed_evidence;
  const unmet = checks.filter(({ ok }) => ok !== true);
  const [errors = [], warnings = []] = ['error', 'warning'].map((level) =>
    findings.filter(({ severity }) => severity === level),
  );
  const isOwnCase = !isBuiltIn(result.case_id_or_command.id);
  const showsCommand = isOwnCase && (unmet.length > 0 || result.reason === 'vacuous');
  const tails = outputs.get(result) ?? {};
  const pointsToOutput = [next, ...errors.map(({ fix }) => fix)].some((text) => READ_OUTPUT.test(text ?? ''));
  return [
    ...(showsCommand ? labelled(style.dim('ran'), result.case_id_or_command.command, style) : []),
    ...unmet.flatMap((check) => renderCheck(check, style)),
    ...renderFindings(errors.slice(0, MOST_ERRORS), errors_total, 'error', style),
    ...renderFindings(warnings.slice(0, MOST_WARNINGS), findings_total - errors_total, 'warning', style),
    ...(detail ? labelled(style.yellow('why'), detail, style) : []),
    ...(next ? labelled(style.cyan('fix'), next, style) : []),
    ...(pointsToOutput ? lastStreams(tails, style) : []),
    ...(!pointsToOutput && (unmet.length > 0 || isOwnCase) ? renderTails(tails, unmet, result, style) : []),
    ...(isOwnCase ? hintsFor(unmet).flatMap((hint) => labelled(style.cyan('fix'), hint, style)) : []),
  ];
}

/** For the failures that often come of the sandbox, and not of the release. */
function hintsFor(unmet: readonly Check[]): string[] {
  return unmet.flatMap(({ observed }) => {
    if (observed === 'timed out') return "If it is only slow, raise the case's `timeout`.";
    return observed.startsWith('127 (')
      ? "If the command is not the release's own, name it under the case's `tools`."
      : [];
  });
}

export function renderFindings(
  shown: readonly Finding[],
  total: number,
  noun: string,
  style: Style,
): string[] {
  const lines = shown.flatMap((finding) => {
    const { severity, code, message, fix } = finding;
    const place = placeOf(finding);
    const paint = severity === 'error' ? style.red : style.yellow;
    return [
      `${paint(severity)} ${style.dim(code)}${place ? ` in ${plainLine(place)}` : ''}`,
      ...plainText(message)
        .split('\n')
        .map((line) => `  ${line}`),
      `  ${style.cyan('fix:')} ${plainLine(fix)}`,
    ];
  });
  const rest = total - shown.length;
  return rest > 0 ? [...lines, style.dim(`and ${count(rest, `more ${noun}`)}; --json has them`)] : lines;
}

function renderCheck({ what, expected, observed }: Check, style: Style): string[] {
  return [
    style.bold(plainLine(what)),
    ...labelled(`  ${style.dim('expected')}`, expected, style),
    ...labelled(`  ${style.red('observed')}`, observed, style),
  ];
}

function lastStreams(tails: Readonly<Record<string, string>>, style: Style): string[] {
  const streams = Object.entries(tails).filter(([, text]) => text !== '');
  if (streams.length === 0) return [style.dim('It printed nothing.')];
  return streams.slice(-2).flatMap(([label, text]) => quoted(style.dim(plainLine(label)), text, style));
}

/** The streams of the last step, unless a check has quoted them already. */
function renderTails(
  tails: Readonly<Record<string, string>>,
  unmet: readonly Check[],
  { result, layer }: Result,
  style: Style,
): string[] {
  if (result !== 'fail') return [];
  const isOfStep = (label: string): boolean =>
    layer !== 'host' || unmet.some(({ what }) => label.startsWith(what));
  return Object.entries(tails)
    .filter(([label]) => isOfStep(label))
    .slice(-2)
    .filter(([label, text]) => text !== '' && !unmet.some(({ what }) => what === label))
    .flatMap(([label, text]) => quoted(style.dim(plainLine(label)), text, style));
}

function labelled(label: string, text: string, style: Style): string[] {
  const trimmed = text.trimEnd();
  return trimmed.includes('\n') ? quoted(label, trimmed, style) : [`${label}  ${plainText(trimmed)}`];
}

function quoted(label: string, text: string, style: Style): string[] {
  return [
    label,
    ...plainText(text)
      .split('\n')
      .map((line) => `  ${style.dim('|')} ${line}`),
  ];
}
