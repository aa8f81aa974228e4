import { posix } from 'node:path';
import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import { type Passage, passagesOf } from './scan/passages.js';
import { isPlaceholder, looksTyped } from './scan/placeholders.js';
import { publishedFiles, unsearchable } from './scan/published-files.js';
import { findTokens } from './secrets/tokens.js';
import { finding } from './wording.js';

const DOCUMENT =
  /\.(?:mdx?|markdown|rst|adoc|html?|d\.[cm]?ts)$|^readme|[._-](?:example|sample|template)s?(?:\.|$)/i;
const UNIT_TEST = /\.(?:test|spec)\.[cm]?[jt]sx?(?:\.map)?$/;
const COMMENT_LINE = /(?:\n|\\n)[ \t]*(?:\*|\/\/ )(?:(?!\\n).)*$/;
/** In one file. More would tell its reader nothing new, and a dump can hold millions. */
const MOST_OF_A_KIND = 100;
/** Web and mobile apps carry these on purpose. */
const PUBLIC_BY_DESIGN = new Set(['Google API key', 'Google OAuth secret']);
const KEY_BLOCK =
  /-----BEGIN [A-Z\d ]{0,24}PRIVATE KEY(?: BLOCK)?-----((?:(?!-----)[^]){60,16000})-----END /g;
/** What stands between a key's lines in a file, a string, a list of strings, a comment or a source map. */
const BETWEEN_LINES = /\\+[nr]|[\s"'`,\\*#>]|(?<=["'`]\s{0,40})\+/g;
const HEADER_LINE = /(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*/g;

/** No finding holds any part of what it found, and no comment in a file can turn the search off. */
export const inspectSecrets: Inspector = async (subject) => {
  const files = publishedFiles(subject);
  const byKind = new Map<string, Map<number | undefined, Finding>>();
  for await (const passage of passagesOf(files)) {
    for (const fault of await secretsIn(passage)) {
      const kind = `${fault.path} ${fault.message}`;
      const byLine = byKind.get(kind) ?? new Map<number | undefined, Finding>();
      if (byLine.size < MOST_OF_A_KIND) byKind.set(kind, byLine.set(fault.line, fault));
    }
  }
  const findings = [...byKind.values()].flatMap((byLine) => [...byLine.values()]);
  return { findings, untested: unsearchable(files) };
};

export async function secretsIn(passage: Passage): Promise<Finding[]> {
  return [...(await checkTokens(passage)), ...checkPrivateKeys(passage), ...checkPasswords(passage)];
}

async function checkTokens(passage: Passage): Promise<Finding[]> {
  return (await findTokens(passage.text)).flatMap(({ kind, value, offset }) => {
    if (isPlaceholder(value)) return [];
    const place = { path: passage.file.path, line: passage.lineAt(offset) };
    const isMadeUp = looksTyped(value) && (isDocumentation(passage, offset) || UNIT_TEST.test(place.path));
    return isMadeUp || PUBLIC_BY_DESIGN.has(kind)
      ? finding('secret-possible', 'warning', { kind }, place)
      : finding('secret-token', 'error', { kind }, place);
  });
}

/** A parser's header strings, and an example cut short, hold no key. */
function checkPrivateKeys(passage: Passage): Finding[] {
  return [...passage.text.matchAll(KEY_BLOCK)].flatMap(({ 1: inside = '', index }) => {
    const material = inside.replace(HEADER_LINE, '').replace(BETWEEN_LINES, '');
    if (!/^[A-Za-z\d+/=]{60,}$/.test(material) || /x{12}/i.test(material)) return [];
    return finding(
      'secret-private-key',
      'error',
      {},
      { path: passage.file.path, line: passage.lineAt(index) },
    );
  });
}

function checkPasswords(passage: Passage): Finding[] {
  return findPasswords(passage.text).map(({ offset, isGenerated, isRealHost }) => {
    const place = { path: passage.file.path, line: passage.lineAt(offset) };
    const isReal = isDocumentation(passage, offset) ? isGenerated && isRealHost : isGenerated || isRealHost;
    return isReal
      ? finding('secret-url-password', 'error', {}, place)
      : finding('secret-possible', 'warning', { kind: 'password in an address' }, place);
  });
}

function isDocumentation({ file, text }: Passage, offset: number): boolean {
  return (
    DOCUMENT.test(posix.basename(file.path)) ||
    COMMENT_LINE.test(text.slice(Math.max(0, offset - 200), offset))
  );
}

interface UrlPassword {
  offset: number;
  /** It is long and mixed, as no example would be. */
  isGenerated: boolean;
  /** The host is no loopback address, reserved name or obvious stand-in. */
  isRealHost: boolean;
}

const CREDENTIALS = /:\/\/([\w.%+~-]{0,128}):([\w.%+~!$&*^=#-]{6,256})@([\w.-]{1,256})/g;
/** The address to which a program reports its errors, which is meant to ship in it. */
const SENTRY_KEYS = /^[\da-f]{32}:[\da-f]{32}$/;
const STOCK_PASSWORD =
  /pass|pwd|secret|token|key|test|oauth|^[a-z]+$|^\d+$|^[A-Z_-]+$|^[a-z]+(?:[_-][a-z]+)+$/i;
const STOCK_HOST =
  /^[^.]*$|^(?:127|0)\.|(?:^|[.-])(?:example|(?:my|some|your)?(?:host|domain|server|proxy|site)(?:name)?|foo|bar|test|invalid|local(?:host)?)\d*(?:[.-]|$)/i;

/** Addresses with a password in them, leaving out the likes of `user:password@host`. */
function findPasswords(text: string): UrlPassword[] {
  return [...text.matchAll(CREDENTIALS)].flatMap(({ 1: user, 2: written = '', 3: host = '', index }) => {
    const password = written.replaceAll(/%[\dA-F]{2}/gi, '_');
    const isGenerated = looksGenerated(password);
    if (isPlaceholder(password) || written === user || SENTRY_KEYS.test(`${user}:${written}`)) return [];
    if (!isGenerated && (STOCK_PASSWORD.test(password) || looksTyped(password))) return [];
    return { offset: index, isGenerated, isRealHost: !STOCK_HOST.test(host) };
  });
}

export function looksGenerated(password: string): boolean {
  const switches = password.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0;
  const humps = password.match(/[a-z][A-Z]/g)?.length ?? 0;
  const isMixed = switches >= 3 || (password.length >= 16 && switches + humps >= password.length / 5);
  return password.length >= 12 && isMixed && !looksTyped(password);
}
