import { parseJsonFile } from '../core/json.js';
import { decodeText } from '../core/read-text.js';
import { lineAt } from '../core/text.js';
import { locate, readShipped } from './locate.js';
import type { FileTree } from '../core/subject.js';

/** A manifest, catalog or config, read as far as it can be. Any field may hold anything. */
export interface JsonFile {
  path: string;
  text: string;
  /** Empty when the file holds no JSON object. */
  data: Readonly<Record<string, unknown>>;
  /** Why a strict JSON parser refuses it. */
  fault?: { reason: string; line?: number; isOnlyBom?: boolean };
}

/** Undefined when no such file shipped. */
export function readJsonFile(tree: FileTree, path: string): JsonFile | undefined {
  if (locate(tree, path).kind !== 'file') return undefined;
  const bytes = readShipped(tree, path);
  if (bytes === undefined) return { path, text: '', data: {}, fault: { reason: 'it is too large to read' } };
  const text = decodeText(bytes);
  const { data, fault } = parseJsonFile(text);
  if (bytes.includes(0)) return { path, text, data, fault: { reason: 'it is not saved as UTF-8' } };
  if (fault) return { path, text, data, fault };
  if (bytes[0] !== 0xef) return { path, text, data };
  return { path, text, data, fault: { reason: 'it starts with a byte order mark', isOnlyBom: true } };
}

/** The first line that holds this text as a key or a value, which is near enough for a finding's place. */
export function lineOf({ text }: Pick<JsonFile, 'text'>, quoted: string): number | undefined {
  const offset = text.indexOf(JSON.stringify(quoted));
  return offset === -1 ? undefined : lineAt(text, offset);
}
