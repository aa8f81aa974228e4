import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { formatLimit, LIMITS } from '../../core/limits.js';

const NEWLINE = 0x0a;
const INVALID_REQUEST = -32_600;
/** How much of each end of an over-long line is searched for the request's id. */
const END_BYTES = 1024;

// Only `params` is long, so the id stands before it or after it, among the other short members.
const SHORT = String.raw`\s*"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID = String.raw`\s*"id"\s*:\s*(-?\d+|"[ !#-[\]-~]*")\s*`;
const LEADING_ID = new RegExp(String.raw`^\s*\{(?:${SHORT},)*${ID},`);
const TRAILING_ID = new RegExp(String.raw`,${ID}(?:,${SHORT})*\}\s*$`);

/**
 * Passes on each line that is within the limit. A longer one is dropped as it arrives, and answered with an
 * error. The SDK's transport would hang up on it without a word.
 */
export async function* boundedLines(
  input: AsyncIterable<Buffer>,
  refuse: (answer: JSONRPCMessage) => void,
): AsyncGenerator<Buffer> {
  let parts: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    for (const part of splitAfterNewlines(chunk)) {
      parts.push(part);
      bytes += part.length;
      const isTooLong = bytes > LIMITS.mcpMessageBytes;
      if (isTooLong) parts = endsOf(Buffer.concat(parts));
      if (part.at(-1) !== NEWLINE) continue;
      if (isTooLong) refuse(refusalOf(Buffer.concat(parts).toString(), bytes));
      else yield Buffer.concat(parts);
      parts = [];
      bytes = 0;
    }
  }
}

function* splitAfterNewlines(chunk: Buffer): Generator<Buffer> {
  for (let start = 0; start < chunk.length;) {
    const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
    yield chunk.subarray(start, end);
    start = end;
  }
}

function endsOf(line: Buffer): Buffer[] {
  return [line.subarray(0, END_BYTES), line.subarray(-END_BYTES)];
}

function refusalOf(ends: string, bytes: number): JSONRPCMessage {
  const id = (LEADING_ID.exec(ends) ?? TRAILING_ID.exec(ends))?.[1];
  const error = `a message of ${bytes} bytes is over the limit of ${formatLimit(LIMITS.mcpMessageBytes)}`;
  const hint = 'Send only the lines that matter, or name the file that holds them. Nothing was recorded.';
  return {
    jsonrpc: '2.0',
    ...(id !== undefined && { id: JSON.parse(id) as string | number }),
    error: {
      code: INVALID_REQUEST,
      message: `${error}. ${hint}`,
      data: { error, code: 'message-too-large', hint },
    },
  };
}
