import { open } from 'node:fs/promises';
import { HarnessError, messageOf, ProofError } from '../core/errors.js';
import { formatLimit, LIMITS } from '../core/limits.js';
import { withoutCredentials } from './spec.js';

const SILENCE_MS = 30_000;

/** Saves what an http(s) URL serves as `out`. It gives up past the size limit, and on a silent server. */
export async function download(url: string, out: string, signal?: AbortSignal): Promise<void> {
  const shown = withoutCredentials(url).replace(/\?.*/, '');
  const stop = new AbortController();
  const silence = setTimeout(() => stop.abort(new Error('the server stopped answering')), SILENCE_MS);
  const file = await open(out, 'w');
  try {
    const response = await fetch(url, {
      signal: signal ? AbortSignal.any([signal, stop.signal]) : stop.signal,
    });
    if (!response.ok) {
      throw new ProofError(
        'download-failed',
        `${shown} answered with HTTP ${response.status}`,
        'Check the address.',
      );
    }
    checkSize(Number(response.headers.get('content-length')), shown);
    let bytes = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      checkSize((bytes += chunk.length), shown);
      await file.appendFile(chunk);
      silence.refresh();
    }
  } catch (error) {
    signal?.throwIfAborted();
    if (error instanceof ProofError) throw error;
    const cause = withoutCredentials(messageOf((error as Error).cause ?? error));
    throw new HarnessError(`cannot download ${shown}: ${cause}`, 'Check the address and the network.', {
      cause: error,
    });
  } finally {
    clearTimeout(silence);
    stop.abort();
    await file.close();
  }
}

function checkSize(bytes: number, shown: string): void {
  if (bytes <= LIMITS.downloadBytes) return;
  const message = `${shown} is larger than the limit of ${formatLimit(LIMITS.downloadBytes)}`;
  throw new ProofError('download-too-large', message, 'Check that it is the right address.');
}
