import type { Finding } from '../../../../core/generated/types.js';
import { isObject, textOf, textsIn } from '../../../../core/json.js';
import type { Subject } from '../../../../core/subject.js';
import { type JsonFile, readJsonFile } from '../../../../subject/json-file.js';
import { below } from '../../../../subject/locate.js';
import { SCRIPT_FILE } from '../../../mcp/read/servers.js';
import { declaredPaths, type Plugin } from '../../read/plugins.js';
import { finding } from './wording.js';
import { checkJson, placeOf } from './json.js';
import { checkScript } from './scripts.js';

/** A shell's words, quotes and all, and the operators after which a new command starts. */
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|[^\s"';&|])+|[;&|]+/g;
const PLUGIN_FILE = /^\$\{?(?:CLAUDE_PLUGIN_ROOT|PLUGIN_ROOT|extensionPath)\}?\/([^$*?`]+)$/;

export function checkHooks(subject: Subject, plugin: Plugin): Finding[] {
  const paths = new Set([below(plugin.root, 'hooks/hooks.json'), ...declaredPaths(plugin, 'hooks')]);
  const files = [...paths].flatMap((path) => readJsonFile(subject, path) ?? []);
  const inline = Object.values(plugin.manifests).flatMap((file) => {
    const { hooks } = file.data;
    return isObject(hooks) ? checkEvents(subject, plugin, file, hooks.hooks ?? hooks) : [];
  });
  return [
    ...files.flatMap((file) => checkJson(file, () => checkEvents(subject, plugin, file, file.data.hooks))),
    ...inline,
  ];
}

function checkEvents(subject: Subject, plugin: Plugin, file: JsonFile, events: unknown): Finding[] {
  if (!isObject(events)) {
    const needsNone = Object.keys(file.data).length === 0 || 'modules' in file.data;
    return needsNone
      ? []
      : [finding('hook-invalid', 'error', { why: 'there is no `hooks` object' }, { path: file.path })];
  }
  return Object.entries(events).flatMap(([event, groups]) => {
    const invalid = (why: string): Finding =>
      finding('hook-invalid', 'error', { why: `${event} ${why}` }, placeOf(file, event));
    if (!Array.isArray(groups)) return invalid('is not a list');
    return groups.flatMap((group: unknown) => {
      if (!isObject(group) || !Array.isArray(group.hooks))
        return invalid('has an item with no list of `hooks`');
      return group.hooks.flatMap((hook: unknown) => {
        if (!isObject(hook) || !textOf(hook.type)) return invalid('has a hook with no `type`');
        if (hook.type !== 'command') return [];
        const command = textOf(hook.command);
        if (!command) return invalid('has a hook with no `command`');
        const use = { user: `The ${event} hook`, place: placeOf(file, command) };
        return scriptsIn([...(command.match(SHELL_WORD) ?? []), ...textsIn(hook.args)]).flatMap(
          ({ path, isProgram }) =>
            checkScript(subject, { ...use, script: below(plugin.root, path), isProgram }),
        );
      });
    });
  });
}

/** The plugin's files that a command runs. Any other path in it may be one that the hook writes. */
function scriptsIn(words: readonly string[]): { path: string; isProgram: boolean }[] {
  return words.flatMap((word, index) => {
    const path = PLUGIN_FILE.exec(word.replaceAll(/["']/g, '').replaceAll('${/}', '/'))?.[1];
    const isProgram = /^(?:[;&|]+|exec|\w+=.*)$/.test(words[index - 1] ?? ';');
    return path !== undefined && (isProgram || SCRIPT_FILE.test(path)) ? { path, isProgram } : [];
  });
}
