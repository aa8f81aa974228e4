import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type Scalar, type YAMLMap } from 'yaml';
import { formatLimit, LIMITS } from '../../core/limits.js';
import type { YamlPath } from './yaml-file.js';
import { NO_BREAK_SPACE, type Source, TOO_DEEP } from './yaml-syntax.js';

/** A value with its aliases and merge keys resolved. An alias shares the children of its anchor. */
export interface YamlNode {
  /** Where it starts; in a mapping, where its key does. */
  offset: number;
  scalar?: unknown;
  spelling?: string;
  items?: YamlNode[];
  entries?: Map<string, YamlNode>;
  /** What it comes to once every alias is written out. */
  expanded: { aliases: number; values: number; size: number; depth: number };
}

interface Context extends Source {
  anchors: Map<string, YamlNode>;
}

export function resolveTree(root: ParsedNode | null, source: Source): YamlNode {
  return resolve(root, { ...source, anchors: new Map() });
}

/** A fresh copy, in which no two places share an object. */
export function plainValue({ scalar, items, entries }: YamlNode): unknown {
  if (entries) return Object.fromEntries([...entries].map(([key, node]) => [key, plainValue(node)]));
  return items ? items.map(plainValue) : scalar;
}

/** Follows a path as far as it leads. */
export function descend(node: YamlNode, [step, ...rest]: YamlPath): YamlNode {
  const child =
    step === undefined ? undefined : (node.entries?.get(String(step)) ?? node.items?.[Number(step)]);
  return child ? descend(child, rest) : node;
}

function resolve(parsed: ParsedNode | null, context: Context): YamlNode {
  if (parsed === null)
    return { offset: 0, scalar: null, expanded: { aliases: 0, values: 1, size: 0, depth: 0 } };
  const [offset] = parsed.range;
  if (isAlias(parsed)) {
    const target = context.anchors.get(parsed.source);
    const next = 'Define the anchor first, or quote a value that starts with *.';
    if (!target) return context.refuse(offset, `*${parsed.source} names no anchor above it`, next);
    return { ...target, offset, expanded: { ...target.expanded, aliases: target.expanded.aliases + 1 } };
  }
  let node: YamlNode;
  if (isMap(parsed)) {
    node = resolveMapping(parsed, context);
  } else if (isSeq(parsed)) {
    const items = parsed.items.map((item) => resolve(item, context));
    node = { offset, items, expanded: measure(items, offset, context) };
  } else {
    node = resolveScalar(parsed, context);
  }
  if (parsed.anchor) context.anchors.set(parsed.anchor, node);
  return node;
}

function resolveScalar({ value, source, tag, range: [offset] }: Scalar.Parsed, context: Context): YamlNode {
  // YAML would drop the ! of `run: ! grep x`, and so turn the command into its opposite.
  if (tag === '!') context.refuse(offset, 'YAML reads a leading ! as a tag', 'Put the value in quotes.');
  const expanded = { aliases: 0, values: 1, size: source.length, depth: 0 };
  const isJson = value === null || typeof value === 'boolean' || Number.isFinite(value);
  if (isJson) return { offset, scalar: value, spelling: source, expanded };
  return { offset, scalar: source, expanded };
}

function resolveMapping({ items, range: [offset] }: YAMLMap.Parsed, context: Context): YamlNode {
  const entries = new Map<string, YamlNode>();
  const merged: YamlNode[] = [];
  for (const pair of items) {
    const key = resolve(pair.key, context);
    const node = { ...resolve(pair.value, context), offset: key.offset };
    if (key.items ?? key.entries) {
      context.refuse(key.offset, 'a key must be text', 'Put a value that starts with { or [ in quotes.');
    }
    const name = key.spelling ?? String(key.scalar);
    if (name.startsWith('\u00a0')) context.refuse(key.offset, ...NO_BREAK_SPACE);
    const first = entries.get(name);
    if (first) {
      const message = `duplicate key "${name}"; it is also on line ${context.lineAt(first.offset)}`;
      context.refuse(key.offset, message, 'Keep one of the two.');
    }
    if (name === '<<' && isScalar(pair.key) && pair.key.type === 'PLAIN') merged.push(node);
    else entries.set(name, node);
  }
  const expanded = measure([...entries.values(), ...merged], offset, context);
  for (const source of merged.flatMap((node) => node.items ?? [node])) {
    const inherited =
      source.entries ?? context.refuse(source.offset, '<< merges only mappings', 'Write <<: *ANCHOR.');
    for (const [name, node] of inherited) if (!entries.has(name)) entries.set(name, node);
  }
  return { offset, entries, expanded };
}

function measure(children: readonly YamlNode[], offset: number, source: Source): YamlNode['expanded'] {
  const total = { aliases: 0, values: 1, size: 0, depth: 1 };
  for (const { expanded } of children) {
    total.aliases += expanded.aliases;
    total.values += expanded.values;
    total.size += expanded.size;
    total.depth = Math.max(total.depth, expanded.depth + 1);
  }
  if (total.depth > LIMITS.nesting) source.refuse(offset, ...TOO_DEEP);
  if (total.aliases > LIMITS.yamlAliases) {
    const message = `the aliases expand more often than the limit of ${LIMITS.yamlAliases} times`;
    source.refuse(offset, message, 'Use fewer aliases, or split the file.');
  }
  if (total.values > LIMITS.yamlValues || total.size > LIMITS.yamlExpandedBytes) {
    const limits = `${LIMITS.yamlValues} values or ${formatLimit(LIMITS.yamlExpandedBytes)}`;
    source.refuse(offset, `written out in full, this is past the limit of ${limits}`, 'Split the file.');
  }
  return total;
}
