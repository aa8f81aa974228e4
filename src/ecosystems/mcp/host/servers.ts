import { HarnessError } from '../../../core/errors.js';
import { nearestName } from '../../../core/nearest.js';
import type { HostSpec } from '../../../core/generated/types.js';
import type { Subject } from '../../../core/subject.js';
import { separatePlugins } from '../../agents/read/plugins.js';
import { type DetectedServer, detectedServer } from '../read/detect.js';
import { type DeclaredServer, defaultCommand, ownCommand, readMcpServers } from '../read/servers.js';

export interface Server extends Pick<DeclaredServer, 'name' | 'root' | 'argv' | 'env' | 'cwd'> {
  /** The manifest that declares it, where one does. */
  path?: string;
  /** Where it listens, if it serves over HTTP. */
  url?: string;
  /** Set when nobody asked for it to be started as a server, so that it may turn out to be none. */
  detected?: DetectedServer;
}

export interface ServerList {
  /** A server that is declared in another way for each agent host is here once for each way. */
  servers: Server[];
  /** The servers that cannot be proved here, in words. */
  untested: string[];
}

const ELSEWHERE = { remote: 'is remote', 'third-party': 'needs code from outside this release' };

/**
 * The config's servers, and the manifests' under any other name. Failing both, the package's likeliest command.
 * `plugin` names one plugin of a catalog, whose servers alone are wanted.
 */
export function serversToStart(subject: Subject, spec: HostSpec, plugin?: string): ServerList {
  const configured = spec.mcp_servers ?? {};
  const root = separatePlugins(subject).find(({ name }) => name === plugin)?.root;
  const declared = readMcpServers(subject).filter(
    (server) => !Object.hasOwn(configured, server.name) && (root ?? server.root) === server.root,
  );
  const servers: Server[] = [
    ...Object.entries(plugin === undefined ? configured : {}).map(([name, server]) => {
      const { run, url } = Array.isArray(server) ? { run: server, url: undefined } : server;
      return { name, root: '', argv: ownCommand(subject, run) ?? run, env: {}, url };
    }),
    ...declared.filter(({ origin }) => origin === 'release'),
  ];
  if (servers.length + declared.length === 0) servers.push(...serverByDefault(subject, spec));
  const untested = declared.flatMap(({ name, origin }) =>
    origin === 'release' ? [] : `The server "${name}", which ${ELSEWHERE[origin]}.`,
  );
  return { servers, untested: [...new Set(untested)] };
}

/** The server that a `call` is for. */
export function serverNamed({ servers }: ServerList, name: string | undefined): Server {
  const names = [...new Set(servers.map((server) => server.name))];
  if (name === undefined && names.length > 1) {
    throw new HarnessError('the call names no server', `Set \`call.server\` to one of ${names.join(', ')}.`);
  }
  const named = servers.filter((server) => name === undefined || server.name === name);
  // One that starts in the workspace can see the case's files.
  const server = named.find(({ cwd }) => cwd === undefined) ?? named[0];
  if (server !== undefined) return server;
  throw new HarnessError(
    `the release has no server of its own named ${name}`,
    `Did you mean ${nearestName(name ?? '', names)}? Its servers are ${names.join(', ')}.`,
  );
}

function serverByDefault(subject: Subject, spec: HostSpec): Server[] {
  const detected = detectedServer(subject);
  if (detected) return [{ ...detected, root: '', detected: spec.detected ? detected : undefined }];
  const name = subject.isNpmPackage && !spec.detected ? defaultCommand(subject) : undefined;
  return name === undefined ? [] : [{ name, root: '', argv: [name], env: {} }];
}
