import type { JSONRPCMessage } from '@modelcontextprotocol/server';
import { formatLimit, LIMITS } from '../../core/limits.js';
import { LineSplitter } from '../../core/lines.js';

const NEWLINE = Buffer.from('\n');
const INVALID_REQUEST = -32_600;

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
  const splitter = new LineSplitter(LIMITS.mcpMessageBytes);
  for await (const chunk of input) {
    for (const { bytes, size } of splitter.add(chunk)) {
      if (size > LIMITS.mcpMessageBytes) refuse(refusalOf(bytes.toString(), size));
      else yield Buffer.concat([bytes, NEWLINE]);
    }
  }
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
