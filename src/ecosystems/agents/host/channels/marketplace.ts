import { everyText, listAt, textAt, valueAt } from '../../../../core/json-fields.js';
import { parseJson } from '../../../../core/json.js';
import { readHooks } from '../../read/hooks.js';
import { type Catalog, isByAnthropic } from '../../read/plugins.js';
import type { Channel, HookedPlugin, Unit } from '../agent.js';
import { Refusal, type Session, unreadable } from '../session.js';
import { type CatalogPlugin, readCatalogPlugins, STAND_IN } from './catalog-plugins.js';
import { untestedLine } from './plugin-parts.js';
import { once, publish } from './repository.js';

/** What differs between the plugin commands of Claude Code and Codex. */
export interface Dialect {
  host: Catalog['host'];
  catalogPath: string;
  install: string;
  uninstall: string;
  /** `path` is where the host's list says that the plugin is installed. */
  loadedHooks(session: Session, id: string, path?: string): Promise<Omit<HookedPlugin, 'plugin'>>;
}

export interface Listing {
  available: string[];
  installed: { id: string; enabled: boolean; errors: string[]; path?: string }[];
}

/** Undefined when the subject has neither a plugin nor a catalog for this host. */
export function marketplace(session: Session, dialect: Dialect): Channel | undefined {
  const { subject, plugin: only } = session;
  const { catalog, remote, ...all } = readCatalogPlugins(subject, dialect.host);
  if (!catalog && all.unlisted.length === 0) return undefined;
  const unlisted = only ? [] : all.unlisted;
  const offers = [...all.listed.filter(({ name }) => name === (only ?? name)), ...unlisted];
  const units = offers.map(({ unit }) => unit);
  const named = (ids: readonly string[]): Unit[] => units.filter(({ name }) => ids.includes(name));

  // Several steps read the list, so it is asked for again only after a change.
  async function askList(): Promise<Listing> {
    const exited = await session.read(['plugin', 'list', '--json', '--available']);
    const answer = readListing(exited.stdout.text);
    if (answer === undefined) throw unreadable(`${session.agent.program.command} plugin list`, exited);
    return answer;
  }
  let listing = once(askList);
  const change = (...args: string[]): Promise<unknown> => {
    listing = once(askList);
    return session.ask('plugin', ...args);
  };
  const add = (url: string): Promise<unknown> => change('marketplace', 'add', url);
  const addCatalogs = once(async () => {
    // Claude Code takes a reserved name only from Anthropic's address, so such a catalog is given one.
    const parent = catalog && isByAnthropic(subject, catalog) ? 'https://github.com/anthropics' : undefined;
    if (catalog) await add(await publish(session, 'release', { parent }));
    if (unlisted.length === 0) return;
    await add(
      await publish(session, 'stand-in', { added: { [dialect.catalogPath]: standInCatalog(unlisted) } }),
    );
  });

  return {
    units,
    plugins: offers.flatMap(({ plugin }) => plugin ?? []),
    skills: offers.flatMap(({ skills }) => skills),
    servers: offers.flatMap(({ servers }) => servers),
    parts: offers.flatMap(({ parts }) => parts),
    pluginRoots: [...all.listed, ...all.unlisted].map(({ root }) => root),
    untested: [
      ...untestedLine("The catalog's plugins that live elsewhere were not installed", only ? [] : remote),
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
    async hookedPlugins() {
      const hooked: HookedPlugin[] = [];
      for (const { plugin, unit } of offers) {
        if (!plugin || readHooks(subject, plugin, dialect.host).length === 0) continue;
        const { path } = (await listing()).installed.find(({ id }) => id === unit.name) ?? {};
        hooked.push({ plugin, ...(await dialect.loadedHooks(session, unit.name, path)) });
      }
      return hooked;
    },
  };
}

/** Undefined when the output is no such list. */
export function readListing(stdout: string): Listing | undefined {
  const answer = parseJson(stdout);
  if (!Array.isArray(valueAt(answer, 'installed'))) return undefined;
  const idOf = (plugin: unknown): string => textAt(plugin, 'pluginId') || textAt(plugin, 'id');
  return {
    available: listAt(answer, 'available').map(idOf),
    installed: listAt(answer, 'installed').map((plugin) => ({
      id: idOf(plugin),
      enabled: valueAt(plugin, 'enabled') === true,
      errors: everyText(valueAt(plugin, 'errors')),
      ...(textAt(plugin, 'installPath') && { path: textAt(plugin, 'installPath') }),
    })),
  };
}

function standInCatalog(offers: readonly CatalogPlugin[]): string {
  const plugins = offers.map(({ name, root }) => ({ name, source: `./${root}` }));
  return JSON.stringify({ name: STAND_IN, owner: { name: STAND_IN }, plugins });
}
