import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { LIMITS } from '../../../../core/limits.js';
import { decodeText } from '../../../../core/read-text.js';
import { readShipped } from '../../../../subject/locate.js';
import type { Skill } from '../../read/skills.js';
import type { Channel, HostedSkill, Unit } from '../agent.js';
import type { Session } from '../session.js';

/** A link that leads nowhere makes `cp` fail after it has copied the rest, so its exit code is ignored. */
const COPY = 'mkdir -p "$2" && cp -RL "$1/." "$2" || true';

/** For a host with no installer for bare skills: they are copied into `folder`, below its home, as a user would. */
export function skillFolder(session: Session, folder: string, skills: HostedSkill[]): Channel {
  const { trialFolder } = session;
  const placeOf = (skill: Skill): string => join(trialFolder.home, folder, folderNameOf(skill));
  return {
    units: skills,
    skills,
    untested: [
      `The host ${session.name} has no installer for bare skills, so they were copied into ~/${folder}.`,
    ],
    async install() {
      for (const skill of skills) {
        const paths = [join(trialFolder.subjectDir, skill.folder), placeOf(skill)];
        await session.run(['cp', '-RL', ...paths], ['sh', '-c', COPY, 'sh', ...paths]);
      }
    },
    installed: () => installedSkills(session, folder, skills),
    async remove() {
      await session.run(['rm', '-rf', ...skills.map(placeOf)]);
    },
  };
}

/** A subject that is one skill has no folder name of its own. */
export function folderNameOf({ folder, name }: Skill): string {
  return posix.basename(folder) || name.replaceAll(/[^\p{L}\p{N}_-]/gu, '-');
}

export function byOwnName(skills: readonly Skill[]): HostedSkill[] {
  return skills.map((skill) => ({ ...skill, handle: skill.name }));
}

/** The skills that are installed below `folder`. Files are compared, since another skill may have the same name. */
export function installedSkills(
  { trialFolder, subject }: Session,
  folder: string,
  skills: readonly Skill[],
): Promise<Unit[]> {
  const parent = join(trialFolder.home, folder);
  const folders = existsSync(parent) ? readdirSync(parent) : [];
  const fileNames = [...new Set(skills.map(({ path }) => posix.basename(path)))];
  const held = new Set(folders.flatMap((name) => fileNames.map((file) => textIn(join(parent, name, file)))));
  const isHeld = ({ path }: Skill): boolean => {
    const released = readShipped(subject, path);
    return released !== undefined && held.has(decodeText(released));
  };
  return Promise.resolve(skills.filter(isHeld));
}

function textIn(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats?.isFile() && stats.size <= LIMITS.inputFileBytes ? decodeText(readFileSync(path)) : undefined;
}
