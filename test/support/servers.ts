import { once } from 'node:events';
import { createServer } from 'node:http';

/** Resolves to the server's address, on loopback. */
export async function listen(t, server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.teardown(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves on loopback until the test ends, and resolves to the address. */
export function serve(t, handler) {
  return listen(t, createServer(handler));
}
