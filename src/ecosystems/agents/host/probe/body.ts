// Recognises a skill's body in what a host sent, with no marker added. Hosts fill in templates and cut long
// bodies, so the body is known by its passages: the runs of plain text between the templates.
import type { Skill } from '../../read/skills.js';

/** Arguments, variables, and commands whose output takes their place. */
const TEMPLATE = /```!\s[^]*?```|!`[^`\n]+`|\\?\$(?:\{[^}\n]{0,200}\}|\w+(?:\[\d+\])?)/;
/** A shorter text could be part of any other by chance. */
const DISTINCT = 40;
/** No host cuts a body as early as this. */
const SHORTEST_CUT = 4000;
const OPENING = 200;

/** How much of `body` the text `sent` is: 1 for all, 0 when it is another text, and between when it was cut. */
export function fractionSent(body: string, sent: string): number {
  const passages = passagesOf(body);
  const text = squeezed(sent);
  let end = 0;
  let found = 0;
  for (const [index, passage] of passages.entries()) {
    const at = index > 0 ? text.indexOf(passage, end) : text.startsWith(passage) ? 0 : -1;
    if (at === -1) {
      const start = index > 0 ? text.indexOf(passage.slice(0, OPENING), end) : 0;
      const kept = found + (start === -1 ? 0 : sharedLength(passage, text.slice(start)));
      return kept < SHORTEST_CUT ? 0 : kept / passages.join('').length;
    }
    end = at + passage.length;
    found += passage.length;
  }
  // A short body must be all that was sent, or it would match any skill that begins like it.
  return found >= DISTINCT || (passages.at(-1) === '' && passages.length > 1) || end === text.length ? 1 : 0;
}

/** Whether a text quotes the start of a body that is long enough to be known by it. */
export function quotes(text: string, body: string): boolean {
  const opening = openingOf(body);
  return opening.length >= DISTINCT && squeezed(text).includes(opening);
}

/** The skills of whose body a text shows the start, however a tool numbered, quoted or escaped its lines. */
export function shownIn<Own extends Skill>(text: string, skills: readonly Own[]): Own[] {
  const shown = lettersOf(text);
  return skills.filter(({ name, description = '', body }) => {
    const opening = lettersOf(body).slice(0, OPENING);
    const isDistinct = opening.length >= DISTINCT && !lettersOf(description).includes(opening);
    return shown.includes(opening) && (isDistinct || shown.includes(lettersOf(`name: ${name}`)));
  });
}

function lettersOf(text: string): string {
  return text.replaceAll(/\\+[nrt]?|[^\p{L}\\]+/gu, '');
}

/** Without any white space, since hosts indent, trim and rewrap. */
export function squeezed(text: string): string {
  return text.replaceAll(/\s+/g, '');
}

function passagesOf(body: string): string[] {
  return body.split(TEMPLATE).map(squeezed);
}

function openingOf(body: string): string {
  return (passagesOf(body).find(({ length }) => length >= DISTINCT) ?? '').slice(0, OPENING);
}

function sharedLength(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length;
}

/** What stands between `open` and the last `close`, or from `open` on where the text was cut before its end. */
export function between(text: string, open: string, close: string): string | undefined {
  const start = text.indexOf(open);
  if (start === -1) return undefined;
  const rest = text.slice(start + open.length);
  return rest.includes(close) ? rest.slice(0, rest.lastIndexOf(close)) : rest;
}
