import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { STATE_FOLDER } from '../../../core/folders.js';
import type { Finding } from '../../../core/generated/types.js';
import { textsOf } from '../../../core/json.js';
import { listSome } from '../../../core/text.js';
import { PLUGIN_MANIFESTS } from '../../agents/read/plugins.js';
import type { FileTree } from '../../../core/subject.js';
import type { Manifest } from './manifest.js';
import { separateOwnFiles } from '../../../subject/own-files.js';

const OWN_COMMAND = /^((npx|bunx|pnpm|yarn|npm)( exec| dlx)?( -[\w-]+)* )?proofledger(@\S+)? [^;|&`$<>\n]*$/;

/** Where a package that was packed from `projectDir` may not be what its author thinks. */
export function packWarnings(
  projectDir: string,
  manifest: Manifest,
  packed: FileTree,
  ownFiles: readonly string[],
): Finding[] {
  return [
    ...pluginsLeftOut(projectDir, packed),
    ...ownFilesShipped(packed, ownFiles),
    ...scriptNotRun(manifest),
  ];
}

/** A fetched repository's code never runs outside the sandbox, so what its build would add is missing. */
export function unbuiltWarnings(manifest: Manifest): Finding[] {
  return ['prepack', 'prepare']
    .filter((script) => textsOf(manifest['scripts']).has(script))
    .map((script) => ({
      code: 'pack-unbuilt',
      severity: 'warning',
      path: 'package.json',
      message: `the ${script} script of a git subject is not run, so whatever it builds is missing`,
      fix: 'Clone the repository, install its dependencies, and name that folder.',
    }));
}

function pluginsLeftOut(projectDir: string, { files }: FileTree): Finding[] {
  return PLUGIN_MANIFESTS.filter((path) => !files.has(path) && existsSync(join(projectDir, path))).map(
    (path) => ({
      code: 'pack-plugin-left-out',
      severity: 'warning',
      path,
      message: `the npm package leaves out the plugin manifest ${path}, so the plugin is not proved`,
      fix: 'Add it to "files" in package.json. For a plugin that is installed from git, say "pack: tree" in proof.yaml.',
    }),
  );
}

function ownFilesShipped({ dir, files }: FileTree, ownFiles: readonly string[]): Finding[] {
  const paths = [...files.keys()];
  const { leftOut } = separateOwnFiles(dir, paths, ownFiles);
  if (paths.some((path) => path.startsWith(`${STATE_FOLDER}/`))) leftOut.unshift(`${STATE_FOLDER}/`);
  if (leftOut.length === 0) return [];
  return [
    {
      code: 'pack-ships-own-files',
      severity: 'warning',
      message: `the npm package ships proofledger's own files (${listSome(leftOut)}), so editing one stales every claim`,
      fix: 'List what should ship under "files" in package.json, or add these to .npmignore.',
    },
  ];
}

/** A script that only calls proofledger builds nothing. */
function scriptNotRun(manifest: Manifest): Finding[] {
  const script = textsOf(manifest['scripts']).get('prepublishOnly');
  if (script?.split('&&').every((command) => OWN_COMMAND.test(command.trim())) ?? true) return [];
  return [
    {
      code: 'pack-prepublish-only',
      severity: 'warning',
      path: 'package.json',
      message: 'packing does not run the prepublishOnly script, so a publish may ship other bytes',
      fix: 'Build in prepack, or publish with `proofledger publish`, which sends the proved archive.',
    },
  ];
}
