import { isObject, textOf, textsIn } from '../../../core/json.js';
import type { FileTree } from '../../../core/subject.js';
import type { Place } from '../../../core/wording.js';
import { type JsonFile, lineOf, readJsonFile } from '../../../subject/json-file.js';
import { below } from '../../../subject/locate.js';
import { manifestFor, type Plugin, type PluginHost } from './plugins.js';

/** What a host runs when an event happens. */
export interface Hook {
  event: string;
  /** Which tools or occasions of the event it is for. Empty for all. */
  matcher: string;
  /** Undefined for a hook that asks a model or an address. */
  command?: string;
  /** As written: `args`, `shell`, `timeout` and the like. */
  fields: Readonly<Record<string, unknown>>;
  place: Place;
}

/** The well-formed hooks that a host reads of a plugin. `package/plugins` reports the others. */
export function readHooks(tree: FileTree, plugin: Plugin, host: PluginHost): Hook[] {
  const manifest = host === 'gemini' ? undefined : manifestFor(plugin, host);
  const entries = plugin.entries.filter((entry) => entry.host === host && host === 'claude-code');
  const declaring = [manifest ?? [], entries.map(({ path, data }) => ({ path, data, text: '' }))].flat();
  const declared = declaring.flatMap((file) =>
    [file.data.hooks ?? []].flat().map((value: unknown) => ({ file, value })),
  );
  // Claude Code adds what the manifest names to the usual file, and Codex takes it instead.
  const usual = host === 'codex' && manifest?.data.hooks !== undefined ? [] : ['hooks/hooks.json'];
  const named = declared.flatMap(({ value }) => textsIn(value));
  const paths = new Set([...usual, ...named].map((path) => below(plugin.root, path)));
  const files = [...paths].flatMap((path) => readJsonFile(tree, path) ?? []);
  return [
    ...files.flatMap((file) => hooksIn(file, file.data.hooks)),
    ...declared.flatMap(({ file, value }) => (isObject(value) ? hooksIn(file, value.hooks ?? value) : [])),
  ];
}

function hooksIn(file: JsonFile, events: unknown): Hook[] {
  const objectsIn = (list: unknown): Record<string, unknown>[] =>
    Array.isArray(list) ? list.filter(isObject) : [];
  return Object.entries(isObject(events) ? events : {}).flatMap(([event, groups]) =>
    objectsIn(groups).flatMap((group) =>
      objectsIn(group.hooks).map((fields) => {
        const command = fields.type === 'command' ? textOf(fields.command) : undefined;
        const place = { path: file.path, line: lineOf(file, command ?? event) };
        return {
          event,
          matcher: textOf(group.matcher)?.trim().replace(/^\*$/, '') ?? '',
          command,
          fields,
          place,
        };
      }),
    ),
  );
}
