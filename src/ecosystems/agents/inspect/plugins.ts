import type { Finding } from '../../../core/generated/types.js';
import type { Inspector } from '../../../core/inspection.js';
import type { Subject } from '../../../core/subject.js';
import { listSome } from '../../../core/text.js';
import { errorIf, onePer } from '../../../core/wording.js';
import { below, locate } from '../../../subject/locate.js';
import { declaredPaths, type Plugin, readCatalogs, readPlugins } from '../read/plugins.js';
import { checkCatalog } from './plugins/catalogs.js';
import { checkHooks } from './plugins/hooks.js';
import { checkManifests } from './plugins/manifests.js';
import { checkParts } from './plugins/parts.js';
import { checkServers } from './plugins/servers.js';
import { finding } from './plugins/wording.js';

const COMPONENTS = ['skills', 'commands', 'agents', 'hooks'];

export const inspectPlugins: Inspector = (subject) => {
  const catalogs = readCatalogs(subject);
  const links = [...subject.files].filter(([, { link }]) => link !== undefined).map(([path]) => path);
  const findings = [
    ...catalogs.flatMap((catalog) => checkCatalog(subject, catalog)),
    ...readPlugins(subject).flatMap((plugin) => [
      ...checkManifests(subject, plugin),
      ...checkLayout(subject, plugin),
      ...checkLinks(subject, plugin, links),
      ...checkHooks(subject, plugin),
      ...checkParts(subject, plugin),
    ]),
    ...checkServers(subject),
  ];
  const elsewhere = catalogs.flatMap(({ entries }) =>
    entries.flatMap(({ name, root }) => (root === undefined && name) || []),
  );
  const untested =
    elsewhere.length > 0 ? [`Plugins that a catalog offers from elsewhere: ${listSome(elsewhere)}.`] : [];
  // Several hosts may read the same file, and meet the same fault in it.
  return Promise.resolve({
    findings: onePer(findings, ({ path, message }) => `${path} ${message}`),
    untested,
  });
};

function checkLayout(subject: Subject, plugin: Plugin): Finding[] {
  return ['.claude-plugin', '.codex-plugin'].flatMap((folder) =>
    COMPONENTS.flatMap((name) => {
      const path = below(plugin.root, folder, name);
      const isMisplaced =
        locate(subject, path).kind === 'folder' &&
        locate(subject, below(plugin.root, name)).kind === 'missing' &&
        declaredPaths(plugin, name).length === 0;
      return isMisplaced ? finding('plugin-folder-misplaced', 'error', { name: `${name}/` }, { path }) : [];
    }),
  );
}

/** A host copies the plugin's folder alone. */
function checkLinks(subject: Subject, plugin: Plugin, links: readonly string[]): Finding[] {
  const loaded = COMPONENTS.flatMap((name) => [below(plugin.root, name), ...declaredPaths(plugin, name)]);
  return links.flatMap((path) => {
    if (!isBelow(plugin.root, path) || path === plugin.root) return [];
    const target = locate(subject, path);
    if ('path' in target && isBelow(plugin.root, target.path)) return [];
    const isLoaded = loaded.some((folder) => isBelow(folder, path));
    return finding('plugin-link-outside', errorIf(isLoaded), {}, { path });
  });
}

function isBelow(folder: string, path: string): boolean {
  return folder === '' || `${path}/`.startsWith(`${folder}/`);
}
