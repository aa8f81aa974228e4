import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseJson, textOf } from '../../../../core/json.js';
import { below } from '../../../../subject/locate.js';
import { readPlugins } from '../../read/plugins.js';
import { readSkills, type Skill } from '../../read/skills.js';
import { listAt, textAt, valueAt } from '../model/json.js';
import type { Channel } from '../agent.js';
import type { Session } from '../session.js';
import { parentOf, serversOf, skillsIn } from './plugin-parts.js';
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

  return {
    units: extensions,
    plugins: extensions.map(({ plugin }) => plugin),
    skills: byOwnName(skillsIn(readSkills(subject), folders)),
    servers: extensions.flatMap(({ plugin, name }) => serversOf(subject, plugin, 'gemini', name)),
    async discover() {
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
    installed: () =>
      Promise.resolve(
        extensions.filter(({ name }) => existsSync(join(trialFolder.home, '.gemini/extensions', name))),
      ),
    async list() {
      const { stdout, stderr } = await session.ask('extensions', 'list', '--output-format', 'json');
      const active = activeExtensions(`${stdout.text}\n${stderr.text}`);
      return extensions.filter(({ name }) => active.includes(name));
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
      const lines = (await session.ask('skills', 'list')).stdout.text.split('\n');
      return skills.filter(({ name }) => lines.includes(`${name} [Enabled]`));
    },
    async remove() {
      for (const { name } of skills) await session.ask('skills', 'uninstall', name);
    },
  };
}

/** The list comes on stderr, among any warnings. */
export function activeExtensions(printed: string): string[] {
  const start = printed.search(/^\[$/m);
  const list = parseJson(printed.slice(start, printed.lastIndexOf('\n]') + 2));
  return listAt(list).flatMap((extension) =>
    valueAt(extension, 'isActive') ? textAt(extension, 'name') : [],
  );
}
