import { resolve } from 'node:path';
import type { MissionValidateAnswer } from '../answers/mission.js';
import { bindCriteria } from '../mission/binding.js';
import { loadMission } from '../mission/load.js';

export interface MissionValidateOptions {
  cwd?: string;
  /** The folder that holds mission.yaml. Default: `cwd`. */
  dir?: string;
}

/** Checks mission.yaml, and rejects with the first fault. It runs nothing and writes nothing. */
export async function missionValidate({
  cwd = '.',
  dir = '.',
}: MissionValidateOptions = {}): Promise<MissionValidateAnswer> {
  const { mission, file } = await loadMission(resolve(cwd, dir), resolve(cwd));
  const unbound = bindCriteria(mission).filter(({ type }) => type === 'unbound').length;
  return { ok: true, file, title: mission.title, total: mission.done_when.length, unbound };
}
