import type { Words } from '../../../../core/wording.js';
import { SHIP_IT } from './entries.js';

export interface Import {
  from: string;
  specifier: string;
  /** When the import happens, as a phrase. */
  when: string;
}

export const IMPORT_WORDING = {
  'import-missing': ({ from, specifier, when }: Import): Words => ({
    message: `${from} imports ${specifier} ${when}, but no such file is in the archive.`,
    fix: `Ship the file, or correct the path. ${SHIP_IT}.`,
  }),
  'import-case': ({ from, specifier, lookalike }: Import & { lookalike: string }): Words => ({
    message: `${from} imports ${specifier}, but the file is ${lookalike}. That fails where letter case counts, as on Linux.`,
    fix: 'Spell the import as the file is spelled. To change only the case of a name in git, use git mv.',
  }),
  'import-not-exact': ({ from, specifier, exact }: Import & { exact: string }): Words => ({
    message: `${from} imports ${specifier}, but in an ES import Node adds no extension and opens no folder.`,
    fix: `Write ${exact}. TypeScript insists on that under "moduleResolution": "nodenext".`,
  }),
  'import-undeclared': ({
    from,
    name,
    when,
    dev,
    lookalike,
  }: Import & { name: string; dev: boolean; lookalike?: string }): Words => ({
    message: `${from} imports ${name} ${when}, but ${dev ? 'it is only a devDependency, which consumers do not get' : 'package.json does not declare it'}.`,
    fix: lookalike
      ? `"dependencies" names ${lookalike}, which is another package. Put ${name} there.`
      : `${dev ? 'Move' : 'Add'} ${name} to "dependencies". If users bring it, make it a peer, optional in "peerDependenciesMeta".`,
  }),
  'import-unmapped': ({ from, specifier, map }: Import & { map: string }): Words => ({
    message: `${from} imports ${specifier}, which "${map}" in package.json does not map for Node.`,
    fix: `Add it to "${map}", or use a relative path.`,
  }),
  'engines-too-wide': ({
    from,
    feature,
    needs,
    range,
  }: {
    from: string;
    feature: string;
    needs: string;
    range: string;
  }): Words => ({
    message: `${from} uses ${feature}, which needs Node ${needs}, but engines.node is "${range}".`,
    fix: 'Raise engines.node, or build for the oldest Node that it allows.',
  }),
  'import-assertion': ({ from }: { from: string }): Words => ({
    message: `${from} has an import with "assert { type }", which is a syntax error from Node 22 on.`,
    fix: 'Write "with { type }", which Node reads from 18.20 and 20.10, or read the file with createRequire.',
  }),
  'syntax-error': ({ path, reason }: { path: string; reason: string }): Words => ({
    message: `${path} is not valid JavaScript: ${reason}.`,
    fix: 'Correct the file, or the build that writes it. Compile types and other extensions away before you pack.',
  }),
  'style-missing': ({
    from,
    target,
    isImport,
  }: {
    from: string;
    target: string;
    isImport: boolean;
  }): Words => ({
    message: `${from} has ${isImport ? 'an @import' : 'a url()'} of ${target}, which is not in the archive.`,
    fix: `Ship the file, or correct the path. ${SHIP_IT}.`,
  }),
  'asset-missing': ({ from, specifier, when }: Import): Words => ({
    message: `${from} reads ${specifier} ${when}, but it is not in the archive.`,
    fix: 'Add it to "files", or have the build copy it to where the code looks.',
  }),
};
