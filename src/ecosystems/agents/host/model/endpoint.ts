// Sends one request of a host to the user's model, and waits while that is busy.
import { setTimeout as sleep } from 'node:timers/promises';
import { cutMiddle } from '../../../../core/text.js';
import type { Exchange } from './model-server.js';
import type { Wire } from './wire.js';

/** The one address that a prompt case can reach, and the key that it never sees. */
export interface Endpoint {
  baseUrl: string;
  key?: string;
}

/** Of the host's headers, only those that describe the request go on. */
const PASSED_HEADER = /^(content-type|accept|user-agent|anthropic-(version|beta)|openai-beta)$/;
const BUSY = new Set([429, 500, 502, 503, 504, 529]);
/** For a busy endpoint that does not say how long to wait. */
const PAUSES_MS = [500, 2000] as const;

export class Rejection extends Error {
  readonly status: number;

  constructor(status: number, said: string, remark = '') {
    super(`answered ${status}${remark}${said && `: ${cutMiddle(said.trim(), 300)}`}`);
    this.status = status;
  }
}

/** The function that it returns throws a Rejection, unless the endpoint takes the request before `deadline`. */
export function asker(
  wire: Wire,
  { baseUrl, key }: Endpoint,
  deadline: number,
): (exchange: Exchange, signal: AbortSignal) => Promise<Response> {
  // A host that tires of waiting sends its request again, which has to wait too.
  let notBefore = 0;
  return async (exchange, signal) => {
    const passed = Object.entries(exchange.headers).filter(([name]) => PASSED_HEADER.test(name));
    const headers = {
      ...Object.fromEntries(passed.map(([name, value]) => [name, String(value)])),
      ...(key ? wire.keyHeaders(key) : {}),
    };
    // A redirect would take the key to an address that the user never named.
    const request = { method: 'POST', headers, body: exchange.body, redirect: 'manual', signal } as const;
    const pauses: number[] = [...PAUSES_MS];
    for (;;) {
      if (notBefore > Date.now()) await sleep(notBefore - Date.now(), undefined, { signal });
      const reply = await fetch(addressOf(wire, baseUrl, exchange.path), request);
      if (reply.ok) return reply;
      const said = await reply.text();
      const pause = retryAfterMs(reply.headers.get('retry-after') ?? '') ?? pauses.shift();
      if (pause === undefined || !BUSY.has(reply.status)) throw new Rejection(reply.status, said);
      if (Date.now() + pause >= deadline) {
        const remark = `, and a wait of ${Math.ceil(pause / 1000)} s would pass the case's timeout`;
        throw new Rejection(reply.status, said, remark);
      }
      notBefore = Math.max(notBefore, Date.now() + pause);
    }
  };
}

/** The header holds seconds or a date. */
function retryAfterMs(header: string): number | undefined {
  const ms = /^\d+(?:\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(ms, PAUSES_MS[0]);
}

/** Joins them as the vendor's own client would, but never writes the version twice. */
export function addressOf(wire: Wire, baseUrl: string, path: string): string {
  const url = new URL(baseUrl);
  const base = url.pathname.replace(/\/+$/, '');
  const hasVersion = wire.versionInBase ? base !== '' : base.endsWith(wire.version);
  const [route, query] = path.split('?');
  url.pathname = `${base}${hasVersion ? '' : wire.version}${route}`;
  for (const [name, value] of new URLSearchParams(query)) url.searchParams.append(name, value);
  return url.href;
}

/** Whether the endpoint is on this machine, where it may be anything, a script included. */
export function isLocal({ baseUrl }: Endpoint): boolean {
  return /^(?:(?:.+\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f:]+\])$/.test(
    new URL(baseUrl).hostname,
  );
}
