import { join } from 'node:path';
import { exportRelease as exportOne, type ExportOptions } from '../export.js';
import { folderFor, forEachMember, forOneOrMany } from './each.js';
import { EXPORT_ENDING, withMembers } from './members.js';

/** Writes the evidence to publish: of one release or, into the folder `out`, of each member of a workspace. */
export const exportRelease = forOneOrMany(exportOne, (options: ExportOptions) => {
  const folder = folderFor(options);
  return withMembers(options, { scripts: false }, (members) =>
    forEachMember(members, options.signal, (member) =>
      exportOne({ ...member.options, out: join(folder, member.fileName + EXPORT_ENDING) }),
    ),
  );
});
