import { inspect } from 'node:util';
import { shellQuoted } from '../text.js';

interface Needle {
  text: string;
  mask: string;
}

interface Span {
  start: number;
  end: number;
  mask: string;
}

/** Masking a value such as `1` would hide nothing and garble everything. */
const SHORTEST = 4;
/** Below this length a value turns up by chance, in digests too, so it counts only as a whole word. */
const DISTINCT = 8;
const FLAGS = new Set(['true', 'false']);

/** Masks the given values, by variable name, and nothing else. */
export function createMasker(secrets: Readonly<Record<string, string>>): (text: string) => string {
  const needles = Object.entries(secrets).flatMap(([name, value]) =>
    formsOf(value).map((text) => ({ text, mask: `[secret:${name}]` })),
  );
  if (needles.length === 0) return (text) => text;
  return (text) => maskSpans(text, spansOf(text, needles));
}

function formsOf(value: string): string[] {
  const trimmed = value.trim();
  if (trimmed.length < SHORTEST || FLAGS.has(trimmed)) return [];
  // A logger may indent or prefix each line, so the lines count on their own too.
  const lines = trimmed.split(/[\r\n]+/).map((line) => line.trim());
  // A program that is given an address may print its password alone.
  const password = URL.canParse(trimmed) ? new URL(trimmed).password : '';
  const derived = [...lines, password, ...encodingsOf(value), ...encodingsOf(trimmed)];
  return [...new Set([trimmed, ...derived.filter((form) => form.length >= DISTINCT)])];
}

/**
 * Line breaks are ignored, since `base64` and terminals wrap what they print. So are backslashes, since each round
 * of escaping, by JSON, Node or a shell, adds more of them.
 */
function spansOf(text: string, needles: readonly Needle[]): Span[] {
  const unwrapped = withoutIgnored(text);
  const spans: Span[] = [];
  for (const needle of needles) {
    const sought = withoutIgnored(needle.text);
    if (sought === '') continue;
    const startOf = offsetsIn(text);
    for (let at = unwrapped.indexOf(sought); at !== -1; at = unwrapped.indexOf(sought, at + sought.length)) {
      const start = startOf(at);
      const end = startOf(at + sought.length - 1) + 1;
      const isLongEnough = end - start >= SHORTEST || text[start - 1] === '\\' || text[end] === '\\';
      if (sought.length >= DISTINCT || (isLongEnough && isWholeWord(text, start, end)))
        spans.push({ start, end, mask: needle.mask });
    }
  }
  return spans;
}

function withoutIgnored(text: string): string {
  return text.replace(/[\r\n\\]+/g, '');
}

/** Maps rising offsets in the text without its line breaks and backslashes back to offsets in the text. */
function offsetsIn(text: string): (unwrappedOffset: number) => number {
  let offset = -1;
  let seen = -1;
  return (target) => {
    while (seen < target) {
      const character = text[++offset];
      if (character !== '\n' && character !== '\r' && character !== '\\') seen++;
    }
    return offset;
  };
}

function isWholeWord(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - 2), start);
  return !/(?<!\\)[A-Za-z\d]$/.test(before) && !/[A-Za-z\d]/.test(text.charAt(end));
}

function maskSpans(text: string, spans: Span[]): string {
  let masked = '';
  let done = 0;
  for (const { start, end, mask } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    if (start >= done) masked += text.slice(done, start) + mask;
    done = Math.max(done, end);
  }
  return masked + text.slice(done);
}

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** The forms that a value takes when a program prints it as a string, or in a URL, XML, hex or base64. */
function encodingsOf(value: string): string[] {
  const bytes = Buffer.from(value);
  const hex = bytes.toString('hex');
  return [
    ...stringForms(value),
    ...xmlForms(value),
    ...urlForms(bytes.toString()),
    hex,
    hex.toUpperCase(),
    ...base64Forms(bytes),
  ];
}

function stringForms(value: string): string[] {
  const once = JSON.stringify(value).slice(1, -1);
  const ascii = once.replaceAll(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const byNode = inspect(value, { breakLength: Infinity, maxStringLength: null }).slice(1, -1);
  return [once, ascii, byNode, shellQuoted(value).slice(1, -1)];
}

function xmlForms(value: string): string[] {
  const escaped = value.replaceAll(/[&<>"]/g, (character) => ENTITIES[character] ?? character);
  return ["'", '&#39;', '&apos;'].map((apostrophe) => escaped.replaceAll("'", apostrophe));
}

function urlForms(value: string): string[] {
  const component = encodeURIComponent(value);
  const form = new URLSearchParams({ '': value }).toString().slice(1);
  return [component, encodeURI(value), form, form.replaceAll('+', '%20')].flatMap((encoded) => [
    encoded,
    encoded.replaceAll(/%[\dA-F]{2}/g, (escape) => escape.toLowerCase()),
  ]);
}

/** Inside a longer text, such as `user:VALUE`, a value can start at any of base64's three alignments. */
function base64Forms(bytes: Buffer): string[] {
  const inner = [0, 1, 2].map((shift) =>
    Buffer.concat([Buffer.alloc(shift), bytes])
      .toString('base64')
      .slice(Math.ceil((shift * 4) / 3), Math.floor(((shift + bytes.length) * 4) / 3)),
  );
  return [bytes.toString('base64'), ...inner].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', ''),
  ]);
}
