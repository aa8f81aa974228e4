import type { Client, ContentBlock, ReadResourceResult } from '@modelcontextprotocol/client';
import type { CallRequest, CallStep } from '../../../core/generated/types.js';
import { type Observation, outputOf } from '../../../core/observation.js';
import { listSome } from '../../../core/text.js';
import { diagnose } from './diagnose.js';
import { launchOf, type ServerContext } from './launch.js';
import { FRESH, toolsOf } from './listing.js';
import { type ServerList, serverNamed } from './servers.js';
import { type LastRequest, NO_DEADLINE, withServer } from './session.js';
import { finding } from './wording.js';

const EXIT_MS = 1000;

/** Makes a case's requests, in order, on one fresh server. A failure that the case does not expect is a finding. */
export function performCall(context: ServerContext, list: ServerList, step: CallStep): Promise<Observation> {
  const { trialFolder } = context;
  const { call, expect } = step;
  const requests = [call].flat();
  const server = serverNamed(list, requests.find((request) => request.server)?.server);
  const replies: Observation[] = [];

  async function talk(client: Client, last: LastRequest): Promise<void> {
    for (const request of requests) {
      const expectsError = (request.expect ?? expect).error !== undefined;
      const reply = await trialFolder.watch(request.expect ?? {}, () =>
        send(client, server.name, request).catch((error: unknown) => {
          const isAnswer = last.error !== undefined && last.method !== 'tools/list';
          if (expectsError && isAnswer) return { rpcError: last.error };
          throw error;
        }),
      );
      replies.push(reply);
      if (reply.findings) return;
    }
  }

  return trialFolder.watch(expect, async () => {
    const launch = launchOf(context, { ...server, detected: undefined });
    const session = await withServer(trialFolder, launch, { exitMs: EXIT_MS }, talk);
    const seen = Array.isArray(call)
      ? {
          replies,
          findings: replies.at(-1)?.findings,
          attachments: evidenceOf(replies, (at) => `step ${at + 1} `),
        }
      : { ...replies[0], attachments: evidenceOf([{ structured: replies[0]?.structured }], () => '') };
    return { ...seen, stderr: session.exited.stderr, ...diagnose(session) };
  });
}

async function send(client: Client, server: string, request: CallRequest): Promise<Observation> {
  const { tool = '', resource, prompt, arguments: input = {} } = request;
  const answered = (lines: readonly string[]): Observation => ({
    rpcError: null,
    response: outputOf(lines.join('\n')),
  });
  if (resource !== undefined) {
    return answered((await client.readResource({ uri: resource }, FRESH)).contents.map(textOfResource));
  }
  if (prompt !== undefined) {
    // The protocol has only texts here, and YAML reads `3` as a number.
    const texts = Object.entries(input).map(([name, value]): [string, string] => {
      return [name, typeof value === 'string' ? value : JSON.stringify(value)];
    });
    const { messages } = await client.getPrompt(
      { name: prompt, arguments: Object.fromEntries(texts) },
      NO_DEADLINE,
    );
    return answered(messages.map(({ content }) => textOfBlock(content)));
  }

  // Servers answer an unknown tool with an error, which would let a mistyped negative case pass.
  const names = (await toolsOf(client)).map(({ name }) => name);
  if (!names.includes(tool)) {
    return {
      findings: [
        finding('mcp-tool-missing', 'error', { server, tool, listed: listSome(names, 12) || 'none' }),
      ],
    };
  }
  const result = await client.callTool({ name: tool, arguments: input }, NO_DEADLINE);
  const json = result.structuredContent === undefined ? undefined : JSON.stringify(result.structuredContent);
  return {
    ...answered(result.content.length === 0 ? [json ?? ''] : result.content.map(textOfBlock)),
    isError: result.isError ?? false,
    structured: json === undefined ? null : outputOf(json),
  };
}

/** What a model would read of it. */
function textOfBlock(block: ContentBlock): string {
  if (block.type === 'text') return block.text;
  if (block.type === 'resource_link') return `[resource ${block.uri}]`;
  return block.type === 'resource' ? textOfResource(block.resource) : `[${block.type} ${block.mimeType}]`;
}

function textOfResource(resource: ReadResourceResult['contents'][number]): string {
  return 'text' in resource ? resource.text : `[resource ${resource.uri}]`;
}

function evidenceOf(
  replies: readonly Observation[],
  prefixOf: (index: number) => string,
): Record<string, string> {
  return Object.fromEntries(
    replies.flatMap(({ response, structured }, index) =>
      Object.entries({ response, structured }).flatMap(([name, output]) =>
        output ? [[prefixOf(index) + name, output.text]] : [],
      ),
    ),
  );
}
