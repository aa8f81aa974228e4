// The built-in cases of an agent host.
import type { Case, HostSpec } from '../../core/generated/types.js';
import type { Subject } from '../../core/subject.js';
import { hostCase, hostStep, lifecycleCases, pluginCase } from '../../plan/host-cases.js';
import { locate } from '../../subject/locate.js';
import { readHooks } from './read/hooks.js';
import {
  catalogFor,
  hostsOf,
  manifestFor,
  PLUGIN_HOSTS,
  type PluginHost,
  readPlugins,
  separatePlugins,
} from './read/plugins.js';

const VALIDATE = hostCase('validate', {
  kind: 'positive',
  start: 'bare',
  steps: [hostStep('validate')],
  untested: ["Whatever the host's validator has no rule for."],
});

const HOOKS = hostCase('hooks', {
  kind: 'positive',
  start: 'installed',
  steps: [hostStep('hooks')],
  untested: ['Whether the hooks decide rightly: each got one harmless sample of its event.'],
});

/** In a catalog of several plugins, each has cases of its own, so that one cannot hold the others back. */
export function agentCases(subject: Subject, spec: HostSpec): Case[] {
  const [lifecycle, absent] = lifecycleCases(spec) as [Case, Case];
  const host = PLUGIN_HOSTS.find((name) => name === spec.name);
  if (host === undefined) return [lifecycle, absent];
  const separate = host === 'gemini' ? [] : separatePlugins(subject, host);
  const ofTheRest = (testCase: Case): Case => (separate.length > 0 ? { ...testCase, plugin: '' } : testCase);
  const hooked = rootsWithHooks(subject, host);
  return [
    ...(host === 'claude-code' && hasWhatClaudeValidates(subject) ? [VALIDATE] : []),
    ofTheRest(lifecycle),
    ...separate.map(({ name }) => pluginCase(lifecycle, name)),
    absent,
    ...(hooked.some((root) => !separate.some((plugin) => plugin.root === root)) ? [ofTheRest(HOOKS)] : []),
    ...separate.filter(({ root }) => hooked.includes(root)).map(({ name }) => pluginCase(HOOKS, name)),
  ];
}

function rootsWithHooks(subject: Subject, host: PluginHost): string[] {
  const offered = host === 'gemini' ? [] : (catalogFor(subject, host)?.entries ?? []);
  return readPlugins(subject)
    .filter((plugin) => manifestFor(plugin, host) ?? offered.some(({ root }) => root === plugin.root))
    .filter((plugin) => readHooks(subject, plugin, host).length > 0)
    .map(({ root }) => root);
}

function hasWhatClaudeValidates(subject: Subject): boolean {
  const plugins = readPlugins(subject);
  return (
    catalogFor(subject, 'claude-code') !== undefined ||
    plugins.some((plugin) => hostsOf(plugin).includes('claude-code')) ||
    (plugins.length === 0 && locate(subject, 'skills').kind === 'folder')
  );
}
