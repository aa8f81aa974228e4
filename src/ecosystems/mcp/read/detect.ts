// Tells from a package's manifests whether one of its commands is likely to be an MCP server.
import { isObject, textOf, textsIn, textsOf } from '../../../core/json.js';
import type { Subject } from '../../../core/subject.js';
import { binsOf, readManifest } from '../../npm/read/manifest.js';
import { npmEntriesOf, readServerJson } from './manifests.js';
import { defaultCommand } from './servers.js';

export interface DetectedServer {
  name: string;
  argv: string[];
  /** A required variable that has no default is written `${NAME}`. */
  env: Record<string, string>;
  /** Set where it serves over HTTP. */
  url?: string;
  /** Stand-ins for the required arguments that only a user can fill in. */
  missingArguments: string[];
  /** The package says that it is a server. Otherwise it only looks like one. */
  isStated: boolean;
}

const SERVER_SDK =
  /^(?:@modelcontextprotocol\/(?:sdk|server|node|express|hono|fastify)|fastmcp|litemcp|mcp-framework|mcp-lite|tmcp|xmcp)$/;
const MCP_WORD = /(?<![a-z])(?:mcp|model[ _-]?context[ _-]?protocol)(?:servers?)?(?![a-z])/i;
const LOOPBACK_URL = /^http:\/\/(?:127\.0\.0\.1|localhost):\d+(?:\/[^{}\s]*)?$/;

/** Undefined for a release that is no npm package, has no command, or shows no sign of being a server. */
export function detectedServer(subject: Subject): DetectedServer | undefined {
  const manifest = subject.isNpmPackage ? readManifest(subject) : undefined;
  if (manifest === undefined) return undefined;
  const commands = [...binsOf(manifest, subject).keys()];
  const serverJson = readServerJson(subject);
  const isStated = manifest.mcpName !== undefined || serverJson !== undefined;
  const words = [subject.release.name, ...commands, ...textsIn(manifest.keywords)];
  const needed = [...textsOf(manifest.dependencies).keys(), ...textsOf(manifest.peerDependencies).keys()];
  const looksLikeOne =
    words.some((word) => MCP_WORD.test(word)) || needed.some((name) => SERVER_SDK.test(name));
  if (!isStated && !looksLikeOne) return undefined;

  const entries = npmEntriesOf(serverJson).filter(({ identifier }) => identifier === subject.release.name);
  const entry = entries.find(({ transport }) => textsOf(transport).get('type') === 'stdio') ?? entries[0];
  const usual = defaultCommand(subject);
  const namedForMcp = commands.filter((name) => MCP_WORD.test(name)).sort((a, b) => a.length - b.length);
  // A client that reads server.json starts the package as npx does.
  const isUsual = usual !== undefined && (entry !== undefined || namedForMcp.includes(usual));
  const name = isUsual ? usual : (namedForMcp[0] ?? usual ?? commands[0]);
  return name === undefined ? undefined : { name, isStated, ...launchIn(entry ?? {}, name) };
}

/** How an entry of server.json's `packages` starts the command, with no input from the user. */
function launchIn(
  entry: Record<string, unknown>,
  command: string,
): Omit<DetectedServer, 'name' | 'isStated'> {
  const inputs = (list: unknown): Record<string, unknown>[] => [list].flat().filter(isObject);
  const [args, variables] = [inputs(entry.packageArguments), inputs(entry.environmentVariables)];
  const isNeeded = ({ isRequired, value }: Record<string, unknown>): boolean => Boolean(isRequired ?? value);
  const nameOf = (input: Record<string, unknown>): string => textOf(input.name ?? input.valueHint) ?? 'value';
  const flagOf = (input: Record<string, unknown>): string[] =>
    input.type === 'named' ? [nameOf(input)] : [];

  const url = textsOf(entry.transport)
    .get('url')
    ?.replaceAll(/\{([^{}]+)\}/g, (placeholder, name: string) => {
      const input = [...args, ...variables].find((one) => [name, `--${name}`].includes(nameOf(one)));
      return valueOf(input ?? {}) ?? placeholder;
    });
  const isHttp = textsOf(entry.transport).get('type') === 'streamable-http' && LOOPBACK_URL.test(url ?? '');
  const known = args.filter(isNeeded).filter((input) => valueOf(input) !== undefined);
  return {
    argv: [command, ...known.flatMap((input) => [...flagOf(input), valueOf(input) ?? ''])],
    env: Object.fromEntries(
      variables.filter(isNeeded).map((input) => [nameOf(input), valueOf(input) ?? `\${${nameOf(input)}}`]),
    ),
    url: isHttp ? url : undefined,
    missingArguments: args
      .filter((input) => isNeeded(input) && !known.includes(input))
      .flatMap((input) => [...flagOf(input), nameOf(input).replace(/^-+/, '').toUpperCase()]),
  };
}

/** Undefined where the value has a `{placeholder}` for the user to fill in. */
function valueOf(input: Record<string, unknown>): string | undefined {
  const value = textOf(input.value ?? input.default);
  return value?.includes('{') ? undefined : value;
}
