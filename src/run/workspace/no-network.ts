const NO_NETWORK =
  /\b(?:ENOTFOUND|EAI_AGAIN|ENETUNREACH|ENOTCACHED|getaddrinfo)\b|(?:Could not|Couldn't|unable to) resolve host|Temporary failure in name resolution|network is unreachable|dial tcp: lookup|fetch failed/i;

/** Whether a program's output says that it wanted the network, which a sandbox withholds. */
export function wantedNetwork(output: string): boolean {
  return NO_NETWORK.test(output);
}
