import { hostTypesOf } from '../core/ecosystem.js';
import { findProject, type Project, type ProjectOptions } from '../plan/config/project.js';
import { workspaceOf } from './npm/read/workspace.js';
import { ECOSYSTEMS } from './table.js';

export type { Project };

/** Finds a command's project. Its config and cases may name the hosts of every ecosystem. */
export function locateProject(options: ProjectOptions): Promise<Project> {
  return findProject(options, hostTypesOf(ECOSYSTEMS), workspaceOf);
}
