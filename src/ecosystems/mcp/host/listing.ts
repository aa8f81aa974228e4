import {
  type Client,
  METHOD_NOT_FOUND,
  type Prompt,
  ProtocolError,
  type Resource,
  type ResourceTemplateType,
  type Tool,
} from '@modelcontextprotocol/client';
import { count, listSome } from '../../../core/text.js';
import { NO_DEADLINE } from './session.js';

/** All that a server advertises. */
export interface Listing {
  tools: Tool[];
  resources: Resource[];
  resourceTemplates: ResourceTemplateType[];
  prompts: Prompt[];
}

/** A server may change its lists during a session, so the client's cache is not used. */
export const FRESH = { ...NO_DEADLINE, cacheMode: 'refresh' } as const;

export function emptyListing(): Listing {
  return { tools: [], resources: [], resourceTemplates: [], prompts: [] };
}

/** Fills `listing` in as the answers come, so that it keeps what was listed before a request failed. */
export async function listAll(client: Client, listing = emptyListing()): Promise<Listing> {
  const { resources, prompts } = client.getServerCapabilities() ?? {};
  listing.tools = await toolsOf(client);
  if (resources) {
    listing.resources = (await client.listResources({}, FRESH)).resources;
    listing.resourceTemplates = await templatesOf(client);
  }
  if (prompts) listing.prompts = (await client.listPrompts({}, FRESH)).prompts;
  return listing;
}

/** A server may offer only prompts or resources, and then has no list to ask for. */
export async function toolsOf(client: Client): Promise<Tool[]> {
  return client.getServerCapabilities()?.tools ? (await client.listTools({}, FRESH)).tools : [];
}

/** Templates have no capability of their own, so a server with resources need not know the request. */
async function templatesOf(client: Client): Promise<ResourceTemplateType[]> {
  try {
    return (await client.listResourceTemplates({}, FRESH)).resourceTemplates;
  } catch (error) {
    if (error instanceof ProtocolError && error.code === METHOD_NOT_FOUND) return [];
    throw error;
  }
}

/** Such as "2 tools (add, list), 1 prompt". */
export function describeListing({ tools, resources, resourceTemplates, prompts }: Listing): string {
  const names = tools.length > 0 ? ` (${listSome(tools.map(({ name }) => name))})` : '';
  const others = Object.entries({
    resource: resources,
    'resource template': resourceTemplates,
    prompt: prompts,
  })
    .filter(([, { length }]) => length > 0)
    .map(([noun, { length }]) => count(length, noun));
  return [`${count(tools.length, 'tool')}${names}`, ...others].join(', ');
}
