import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { valueAt } from '../../../core/json-fields.js';
import type { Skill } from '../read/skills.js';
import type { Agent, Channel } from './agent.js';
import { withBareSkills } from './channels/plugin-parts.js';
import { once, publish } from './channels/repository.js';
import { byOwnName, installedSkills } from './channels/skill-folder.js';
import { type Session, unreadable } from './session.js';

const STORE = '.agents/skills';

/** The installer that serves many agents. It has no model, so it cannot invoke. */
export const skills: Agent = {
  program: { command: 'skills', package: 'skills', files: ['skills/bin/cli.mjs'] },
  channels: (session) => withBareSkills(session, undefined, (all) => installer(session, all)),
};

function installer(session: Session, all: Skill[]): Channel {
  // A skill can ask the installer to pass it over.
  const wanted = all.filter(({ fields }) => valueAt(fields, 'metadata', 'internal') !== true);
  const named = (names: readonly string[]): Skill[] => wanted.filter(({ name }) => names.includes(name));
  const url = once(() => publish(session, 'skills'));
  return {
    units: wanted,
    skills: byOwnName(wanted),
    async discover() {
      const exited = await session.read(['add', await url(), '--list']);
      const found = foundSkills(exited.stdout.text);
      // It fails when it finds none.
      if (found.length === 0) throw unreadable('skills add --list', exited);
      return named(found);
    },
    async install() {
      // With two agents it keeps one copy in ~/.agents/skills, and links to it.
      await session.ask('add', await url(), '--global', '--agent', 'claude-code', 'codex', '--yes');
    },
    installed: () => installedSkills(session, STORE, wanted),
    list: async () => named(await session.namesListedBy('list', '--global', '--json')),
    async remove() {
      // It knows a skill by the folder that it made, whose name keeps only the ASCII of the skill's.
      await session.ask('remove', ...readdirSync(join(session.trialFolder.home, STORE)), '--global', '--yes');
    },
  };
}

/** It draws a list, in which names are indented by four and descriptions by six. */
export function foundSkills(stdout: string): string[] {
  return [...stripVTControlCharacters(stdout).matchAll(/^[│|] {4}(\S.*)$/gm)].map(([, name = '']) =>
    name.trim(),
  );
}
