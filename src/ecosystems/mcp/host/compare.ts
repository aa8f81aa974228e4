import type { Prompt, Tool } from '@modelcontextprotocol/client';
import {
  type Break,
  type Changes,
  type Compared,
  diffOffers,
  joinChanges,
  type Offer,
} from '../../../core/changes.js';
import { HarnessError } from '../../../core/errors.js';
import type { HostSpec } from '../../../core/generated/types.js';
import type { RunContext } from '../../../core/host.js';
import { cutMiddle } from '../../../core/text.js';
import { argumentChanges, outputChanges, type SchemaChange } from './compare-schemas.js';
import { listInstalled } from './host.js';
import type { Listing } from './listing.js';

/** `host/previous` on mcp: the servers of both releases are started, and asked what they offer. */
export async function compareServers(
  previous: RunContext,
  current: RunContext,
  spec: HostSpec,
): Promise<Compared> {
  const [before, after] = await Promise.all([
    listInstalled(previous, spec).catch((error: unknown) => {
      if (error instanceof HarnessError) return error;
      throw error;
    }),
    listInstalled(current, spec),
  ]);
  if (before instanceof HarnessError) return { skipped: before };
  if (before.size === 0) return { skipped: 'it has no server that answers' };
  return joinChanges(
    ...[...before].map(([server, listing]): Partial<Changes> => {
      // That a lone server was renamed is for `package/previous` to say.
      const now =
        after.get(server) ?? (before.size === 1 && after.size === 1 ? [...after.values()][0] : undefined);
      if (now) return compareListings(server, listing, now);
      return {
        breaks: [
          {
            kind: 'mcp',
            what: `The server ${server} no longer answers`,
            usage: 'client.connect(transport)',
            name: server,
          },
        ],
      };
    }),
  );
}

/** What one server lists, in two releases. */
export function compareListings(server: string, before: Listing, after: Listing): Changes {
  const offers = diffOffers(
    offersOf(server, stableIn(before, after)),
    offersOf(server, stableIn(after, before)),
  );
  const tools = before.tools.flatMap((was) =>
    after.tools.filter(({ name }) => name === was.name).map((is) => compareTool(server, was, is)),
  );
  const prompts = before.prompts.flatMap((was) =>
    after.prompts.filter(({ name }) => name === was.name).map((is) => comparePrompt(server, was, is)),
  );
  return joinChanges(offers, ...tools, ...prompts);
}

/** Leaves out the resources that the other release serves by a template, or whose address is of one run alone. */
function stableIn(lists: Listing, other: Listing): Listing {
  const starts = other.resourceTemplates.map(({ uriTemplate }) => uriTemplate.split('{')[0] ?? '');
  const withoutNumbers = (uri: string): string => uri.replaceAll(/[\da-f-]{10,}|\/(?:case|npm)-\w{6}\b/g, '');
  const resources = lists.resources.map((each) => ({ ...each, uri: withoutNumbers(each.uri) }));
  const isListed = (uri: string): boolean => other.resources.some((each) => withoutNumbers(each.uri) === uri);
  const isNewTemplate = (start: string): boolean =>
    !lists.resourceTemplates.some(({ uriTemplate }) => uriTemplate.startsWith(start));
  return {
    ...lists,
    resources: resources.filter(
      ({ uri }) => isListed(uri) || !starts.some((start) => uri.startsWith(start) && isNewTemplate(start)),
    ),
  };
}

function offersOf(server: string, { tools, resources, resourceTemplates, prompts }: Listing): Offer[] {
  const offer = (noun: string, name: string, usage: string): Offer => ({
    kind: 'mcp',
    what: `the ${noun} \`${name}\` of the server ${server}`,
    usage,
    name,
  });
  const read = (uri: string): string => `client.readResource({ uri: ${JSON.stringify(uri)} })`;
  return [
    ...tools.map(({ name }) => offer('tool', name, call('callTool', name))),
    ...prompts.map(({ name }) => offer('prompt', name, call('getPrompt', name))),
    ...resources.map(({ uri }) => offer('resource', uri, read(uri))),
    // Renaming a template's variable changes no address.
    ...resourceTemplates.map(({ uriTemplate }) =>
      offer('resource template', uriTemplate.replaceAll(/\w+(?=\*?[,}])/g, '…'), read(uriTemplate)),
    ),
  ];
}

function compareTool(server: string, was: Tool, is: Tool): Partial<Changes> {
  const { name } = was;
  const tool = `the tool \`${name}\` of the server ${server}`;
  const inputs = argumentChanges(was.inputSchema, is.inputSchema);
  const outputs = was.outputSchema ? outputChanges(was.outputSchema, is.outputSchema) : [];
  const breakOf = ({ field, change, example }: SchemaChange): Pick<Break, 'what' | 'usage' | 'doubt'> => {
    const sending = (value: string): string => call('callTool', name, `{ ${field}: ${value} }`);
    if (change === 'required')
      return {
        what: `The argument \`${field}\` of ${tool} is required now`,
        usage: `${call('callTool', name)}  // with no ${field}`,
      };
    if (change === 'narrowed')
      return {
        what: `The argument \`${field}\` of ${tool} takes fewer values`,
        usage: sending(cutMiddle(JSON.stringify(example), 80)),
      };
    if (change === 'gone')
      return {
        what: `The output field \`${field}\` of ${tool} is gone`,
        usage: `(await ${call('callTool', name)}).structuredContent.${field.replaceAll('[]', '[0]')}`,
      };
    const doubt = change === 'ignored' ? 'its schema still accepts a call that sends it' : undefined;
    return { what: `The argument \`${field}\` of ${tool} is gone`, usage: sending('…'), doubt };
  };
  const added = (changes: readonly SchemaChange[], noun: string): string[] =>
    changes
      .filter(({ change }) => change === 'added')
      .map(({ field }) => `the ${noun} \`${field}\` of ${tool}`);
  return {
    breaks: [...inputs, ...outputs]
      .filter(({ change }) => change !== 'added')
      .map((each) => ({ kind: 'mcp', name, ...breakOf(each) })),
    added: [...added(inputs, 'argument'), ...added(outputs, 'output field')],
  };
}

function comparePrompt(server: string, was: Prompt, is: Prompt): Partial<Changes> {
  const requiredOf = (prompt: Prompt): string[] =>
    (prompt.arguments ?? []).filter(({ required }) => required).map(({ name }) => name);
  const breaks = requiredOf(is)
    .filter((argument) => !requiredOf(was).includes(argument))
    .map((argument): Break => ({
      kind: 'mcp',
      what: `The argument \`${argument}\` of the prompt \`${was.name}\` of the server ${server} is required now`,
      usage: `${call('getPrompt', was.name)}  // with no ${argument}`,
      name: was.name,
    }));
  return { breaks };
}

function call(method: string, name: string, args?: string): string {
  return `client.${method}({ name: ${JSON.stringify(name)}${args === undefined ? '' : `, arguments: ${args}`} })`;
}
