import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { objectAt, textAt, valueAt } from '../../../../core/json-fields.js';
import { parseJson, textOf } from '../../../../core/json.js';
import { below } from '../../../../subject/locate.js';
import { readPlugins } from '../../read/plugins.js';
import { readSkills, type Skill } from '../../read/skills.js';
import type { Channel } from '../agent.js';
import { eventsOf } from '../hooks/samples.js';
import { type Session, unreadable } from '../session.js';
import { parentOf, partsOf, serversOf, skillsIn } from './plugin-parts.js';
import { once, publish } from './repository.js';
import { byOwnName, installedSkills } from './skill-folder.js';

/** Undefined when the subject has no gemini-extension.json. */
export function geminiExtensions(session: Session): Channel | undefined {
  const { subject, trialFolder } = session;
  const extensions = readPlugins(subject).flatMap((plugin) => {
    const manifest = plugin.manifests.gemini;
    return manifest ? { plugin, name: textOf(manifest.data.name) ?? '', path: manifest.path } : [];
  });
  if (extensions.length === 0) return undefined;
  const folders = extensions.map(({ plugin }) => below(plugin.root, 'skills'));
  const folderOf = (name: string): string => join(trialFolder.home, '.gemini/extensions', name);
  async function askActive(): Promise<Map<string, string[]>> {
    const exited = await session.read(['extensions', 'list', '--output-format', 'json']);
    const active = activeExtensions(`${exited.stdout.text}\n${exited.stderr.text}`);
    if (active === undefined) throw unreadable('gemini extensions list', exited);
    return active;
  }

  return {
    units: extensions,
    plugins: extensions.map(({ plugin }) => plugin),
    skills: byOwnName(skillsIn(readSkills(subject), folders)),
    servers: extensions.flatMap(({ plugin, name }) => serversOf(subject, plugin, 'gemini', name)),
    parts: extensions.flatMap(({ plugin, name }) => partsOf(subject, plugin, 'gemini', name)),
    pluginRoots: extensions.map(({ plugin }) => plugin.root),
    async discover() {
      session.recordValidator('gemini extensions validate');
      for (const { plugin } of extensions) {
        await session.ask('extensions', 'validate', join(trialFolder.subjectDir, plugin.root));
      }
      return extensions;
    },
    async install() {
      for (const { plugin } of extensions) {
        // Gemini clones only an extension that is at the root of its repository.
        const source = plugin.root
          ? join(trialFolder.subjectDir, plugin.root)
          : await publish(session, 'extension');
        await session.ask('extensions', 'install', source, '--consent', '--skip-settings');
      }
    },
    installed: () => Promise.resolve(extensions.filter(({ name }) => existsSync(folderOf(name)))),
    async list() {
      const active = await askActive();
      return extensions.filter(({ name }) => active.has(name));
    },
    async hookedPlugins() {
      const active = await askActive();
      return extensions.map(({ plugin, name }) => ({
        plugin,
        root: folderOf(name),
        // It lists every event of the file, and later passes over those that it does not know.
        events: (active.get(name) ?? [])
          .filter((event) => eventsOf('gemini').includes(event))
          .map((event) => event.toLowerCase()),
      }));
    },
    async remove() {
      await session.ask('extensions', 'uninstall', ...extensions.map(({ name }) => name));
    },
  };
}

export function geminiSkills(session: Session, skills: Skill[]): Channel {
  const url = once(() => publish(session, 'skills'));
  return {
    units: skills,
    skills: byOwnName(skills),
    async install() {
      for (const parent of new Set(skills.map(({ folder }) => parentOf(folder)))) {
        const path = parent ? ['--path', parent] : [];
        await session.ask('skills', 'install', await url(), '--consent', ...path);
      }
    },
    installed: () => installedSkills(session, '.gemini/skills', skills),
    async list() {
      const exited = await session.read(['skills', 'list']);
      if (!/discovered/i.test(exited.stdout.text)) throw unreadable('gemini skills list', exited);
      const lines = exited.stdout.text.split('\n');
      return skills.filter(({ name }) => lines.includes(`${name} [Enabled]`));
    },
    async remove() {
      for (const { name } of skills) await session.ask('skills', 'uninstall', name);
    },
  };
}

/** The events of each active extension's hooks, by its name. The list comes on stderr, among any warnings. */
export function activeExtensions(printed: string): Map<string, string[]> | undefined {
  if (/^(?:\[\]|No extensions installed\.)$/m.test(printed)) return new Map();
  const list = parseJson(printed.slice(printed.search(/^\[$/m), printed.lastIndexOf('\n]') + 2));
  if (!Array.isArray(list)) return undefined;
  const active = list.filter((extension) => valueAt(extension, 'isActive'));
  return new Map(
    active.map((extension) => [textAt(extension, 'name'), Object.keys(objectAt(extension, 'hooks'))]),
  );
}
