import { parseJson } from '../../../../core/json.js';
import type { Catalog } from '../../read/plugins.js';
import { everyText, listAt, textAt, valueAt } from '../model/json.js';
import type { Channel, Unit } from '../agent.js';
import { Refusal, type Session } from '../session.js';
import { type CatalogPlugin, readCatalogPlugins, STAND_IN } from './catalog-plugins.js';
import { untestedLine } from './plugin-parts.js';
import { once, publish } from './repository.js';

/** What differs between the plugin commands of Claude Code and Codex. */
export interface Dialect {
  host: Catalog['host'];
  catalogPath: string;
  install: string;
  uninstall: string;
}

export interface Listing {
  available: string[];
  installed: { id: string; enabled: boolean; errors: string[] }[];
}

/** Undefined when the subject has neither a plugin nor a catalog for this host. */
export function marketplace(session: Session, dialect: Dialect): Channel | undefined {
  const { catalog, listed, unlisted, remote } = readCatalogPlugins(session.subject, dialect.host);
  if (!catalog && unlisted.length === 0) return undefined;
  const offers = [...listed, ...unlisted];
  const units = offers.map(({ unit }) => unit);
  const named = (ids: readonly string[]): Unit[] => units.filter(({ name }) => ids.includes(name));

  // Several steps read the list, so it is asked for again only after a change.
  const askList = async (): Promise<Listing> =>
    readListing((await session.ask('plugin', 'list', '--json', '--available')).stdout.text);
  let listing = once(askList);
  const change = (...args: string[]): Promise<unknown> => {
    listing = once(askList);
    return session.ask('plugin', ...args);
  };
  const add = async (name: string, files?: Record<string, string>): Promise<unknown> =>
    change('marketplace', 'add', await publish(session, name, files));
  const addCatalogs = once(async () => {
    if (catalog) await add('release');
    if (unlisted.length > 0) await add('stand-in', { [dialect.catalogPath]: standInCatalog(unlisted) });
  });

  return {
    units,
    plugins: offers.flatMap(({ plugin }) => plugin ?? []),
    skills: offers.flatMap(({ skills }) => skills),
    servers: offers.flatMap(({ servers }) => servers),
    untested: [
      ...untestedLine("The catalog's plugins that live elsewhere were not installed", remote),
      ...untestedLine(
        'Installed from a catalog that proofledger wrote, since the release offers them in none',
        unlisted.map(({ name }) => name),
      ),
    ],
    async discover() {
      await addCatalogs();
      return named((await listing()).available);
    },
    async install() {
      await addCatalogs();
      for (const { name } of units) await change(dialect.install, name);
      // A plugin may ask to start switched off.
      for (const { id, enabled } of dialect.host === 'claude-code' ? (await listing()).installed : []) {
        if (!enabled && named([id]).length > 0) await change('enable', id);
      }
    },
    installed: async () => named((await listing()).installed.map(({ id }) => id)),
    async list() {
      const installed = (await listing()).installed.filter(({ id }) => named([id]).length > 0);
      const errors = installed.flatMap(({ id, errors }) => errors.map((error) => `${id}: ${error}`));
      if (errors.length > 0) throw new Refusal(`the host lists errors for ${errors.join('; ')}`);
      return named(installed.flatMap(({ id, enabled }) => (enabled ? id : [])));
    },
    async remove() {
      for (const { name } of units) await change(dialect.uninstall, name);
    },
  };
}

export function readListing(stdout: string): Listing {
  const answer = parseJson(stdout);
  const idOf = (plugin: unknown): string => textAt(plugin, 'pluginId') || textAt(plugin, 'id');
  return {
    available: listAt(answer, 'available').map(idOf),
    installed: listAt(answer, 'installed').map((plugin) => ({
      id: idOf(plugin),
      enabled: valueAt(plugin, 'enabled') === true,
      errors: everyText(valueAt(plugin, 'errors')),
    })),
  };
}

function standInCatalog(offers: readonly CatalogPlugin[]): string {
  const plugins = offers.map(({ name, root }) => ({ name, source: `./${root}` }));
  return JSON.stringify({ name: STAND_IN, owner: { name: STAND_IN }, plugins });
}
