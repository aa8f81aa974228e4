import { isPlaceholder, looksTyped } from '../scan/placeholders.js';

export interface UrlPassword {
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
export function findPasswords(text: string): UrlPassword[] {
  return [...text.matchAll(CREDENTIALS)].flatMap(({ 1: user, 2: written = '', 3: host = '', index }) => {
    const password = written.replaceAll(/%[\dA-F]{2}/gi, '_');
    const isGenerated = looksGenerated(password);
    if (isPlaceholder(password) || written === user || SENTRY_KEYS.test(`${user}:${written}`)) return [];
    if (!isGenerated && (STOCK_PASSWORD.test(password) || looksTyped(password))) return [];
    return { offset: index, isGenerated, isRealHost: !STOCK_HOST.test(host) };
  });
}

function looksGenerated(password: string): boolean {
  const switches = password.match(/\d[A-Za-z]|[A-Za-z]\d/g)?.length ?? 0;
  const humps = password.match(/[a-z][A-Z]/g)?.length ?? 0;
  const isMixed = switches >= 3 || (password.length >= 16 && switches + humps >= password.length / 5);
  return password.length >= 12 && isMixed && !looksTyped(password);
}
