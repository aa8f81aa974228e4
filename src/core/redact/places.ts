import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { escapeRegExp } from '../text.js';

/** A name may follow a flag (`-I/tmp`), an escape (`\n`, `%2F`) or a colour code, but no part of another name. */
const STARTS = String.raw`(?<=^|[^\p{L}\p{N}_.-]|\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{0,20}[mK]|(?:^|\s)-[A-Za-z]|\.\.)`;
const ENDS = String.raw`(?![\p{L}\p{N}_]|[.-][\p{L}\p{N}_])`;
const LOOPBACK = /^(?:localhost|127\.[\d.]+|\[::1\])$/;

/** Replaces each folder or address, however it is spelled, with its placeholder. The longest match wins. */
export function createPlaceholders(paths: Readonly<Record<string, string>>): (text: string) => string {
  const placeholders = new Map<string, string>();
  for (const [placeholder, place] of Object.entries(paths)) {
    for (const spelling of spellingsOf(place)) {
      if (!placeholders.has(spelling)) placeholders.set(spelling, placeholder);
    }
  }
  if (placeholders.size === 0) return (text) => text;

  const choices = [...placeholders.keys()].sort((a, b) => b.length - a.length).map(escapeRegExp);
  const candidate = new RegExp(`(?:${choices.join('|')})${ENDS}`, 'gu');
  const boundary = new RegExp(STARTS, 'uy');
  return (text) =>
    text.replace(candidate, (spelling: string, offset: number) => {
      boundary.lastIndex = offset;
      return boundary.test(text) ? (placeholders.get(spelling) ?? spelling) : spelling;
    });
}

function spellingsOf(place: string): string[] {
  const bare = place.replace(/[\\/]+$/, '');
  // The root folder is the start of every path, and says nothing about its owner.
  if (/^(?:[A-Za-z]:)?$/.test(bare)) return [];
  const plain = /^https?:\/\//i.test(bare) && URL.canParse(bare) ? addressForms(bare) : folderForms(bare);
  return plain.flatMap((form) => [
    form,
    encodeURIComponent(form),
    JSON.stringify(form).slice(1, -1),
    form.replaceAll('/', '\\/'),
  ]);
}

function folderForms(folder: string): string[] {
  const forward = folder.replaceAll('\\', '/');
  const inFileUrl = isAbsolute(folder) ? [pathToFileURL(folder).pathname] : [];
  return [folder, forward, encodeURI(forward), ...inFileUrl];
}

function addressForms(address: string): string[] {
  const { origin, host, hostname, pathname, port } = new URL(address);
  const path = pathname.replace(/\/$/, '');
  // A name with no dot and no port could be an ordinary word.
  const isDistinct = hostname.includes('.') && !LOOPBACK.test(hostname);
  return [
    address,
    origin + path,
    origin,
    ...(isDistinct || port ? [host + path, host] : []),
    ...(isDistinct ? [hostname] : []),
  ];
}
