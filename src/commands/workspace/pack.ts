import { join } from 'node:path';
import { pack as packOne, type PackOptions } from '../pack.js';
import { folderFor, forEachMember, forOneOrMany } from './each.js';
import { withMembers } from './members.js';

/** Writes a subject's archive or, into the folder `out`, one for each member of a workspace. */
export const pack = forOneOrMany(packOne, (options: PackOptions) => {
  const folder = folderFor(options);
  return withMembers(options, { scripts: true }, (members) =>
    forEachMember(members, options.signal, (member) =>
      packOne({ ...member.options, out: join(folder, `${member.fileName}.tgz`) }),
    ),
  );
});
