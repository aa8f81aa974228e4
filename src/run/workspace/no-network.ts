/** What programs print when they cannot look up a name or open a connection, or were told to stay offline. */
const NO_NETWORK = [
  /\b(ENOTFOUND|EAI_AGAIN|ENETUNREACH|EHOSTUNREACH|ENOTCACHED|getaddrinfo|UnknownHostException)\b/,
  /(Could not|Couldn't|unable to|failed to) resolve (host|proxy|address)|bad address '/i,
  /Temporary failure (in name resolution|resolving)|Name or service not known|nodename nor servname/i,
  /network is unreachable|dial tcp|fetch failed|dns error|Failed to establish a new connection/i,
  // pnpm, Yarn and Bun.
  /ERR_PNPM_(NO_OFFLINE|META_FETCH_FAIL)|offline mode|trouble with your network connection/i,
  /\b(ConnectionRefused|FailedToOpenSocket|DNSResolveFailed)\b/,
];
/** In a sandbox, nothing listens at a proxy's or a local registry's address either. */
const NO_CONNECTION = /\bECONNREFUSED\b|Connection refused|(Failed|Couldn't|Could not|Unable) (to )?connect/i;
/** The exit codes of downloaders that were told to be silent: no such host, or no connection. */
const SILENT_EXITS: readonly [RegExp, readonly number[]][] = [
  [/\bcurl\b/, [5, 6, 7]],
  [/\bwget\b/, [4]],
];

/** Whether a program's output says that it wanted the network, which a sandbox withholds. */
export function wantedNetwork(output: string): boolean {
  return NO_NETWORK.some((pattern) => pattern.test(output));
}

/** The same for an install. That starts no server of its own, so any connection that fails was to the outside. */
export function installWantedNetwork(command: string, exit: number | null, output: string): boolean {
  const isSilentDownload = SILENT_EXITS.some(
    ([program, exits]) => program.test(command) && exits.includes(exit ?? 0),
  );
  return isSilentDownload || wantedNetwork(output) || NO_CONNECTION.test(output);
}
