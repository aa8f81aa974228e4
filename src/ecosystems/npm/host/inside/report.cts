// Runs in the sandbox, beside the release's code, so it uses only Node. probe/inside.ts reads what it writes.
const { promises, writeSync } = require('node:fs') as typeof import('node:fs');
const Module = require('node:module') as { _resolveFilename: (...args: unknown[]) => string };

const MARK = '@@proofledger-report ';
const LONGEST_TEXT = 2000;
const MOST_OPEN_MODULES = 64;
let missed: string[] = [];

// Code that catches a failed `require` often throws its own error, which hides the cause.
const resolveFilename = Module._resolveFilename;
Module._resolveFilename = function (request, ...rest) {
  try {
    return resolveFilename.call(this, request, ...rest);
  } catch (error) {
    missed.push(String(request));
    throw error;
  }
};

// Node 20 opens all the modules that a file imports at once, by their URLs, which can be more than this machine
// allows. That says nothing about the release, so those reads take turns.
const readFile = promises.readFile as (...args: unknown[]) => Promise<unknown>;
const turns = Array.from({ length: MOST_OPEN_MODULES }, (): Promise<unknown> => Promise.resolve());
let reads = 0;
(promises as { readFile: unknown }).readFile = (...args: unknown[]): Promise<unknown> => {
  if (!(args[0] instanceof URL) || !/\.[cm]?js$/.test(args[0].pathname)) return readFile(...args);
  const read = (): Promise<unknown> => readFile(...args);
  const turn = reads++ % MOST_OPEN_MODULES;
  return (turns[turn] = (turns[turn] as Promise<unknown>).then(read, read));
};

function failureOf(thrown: unknown): object {
  const { name, code, message, stack } = Object(thrown) as Record<string, unknown>;
  const text = (value: unknown): string => (typeof value === 'string' ? value.slice(0, LONGEST_TEXT) : '');
  // A syntax error's stack starts with the line at fault, which in minified code is the whole file.
  const lines = typeof stack === 'string' ? stack.split('\n').map((line) => line.slice(0, 400)) : [];
  const described = typeof thrown === 'object' ? text(message) : text(String(thrown as string));
  return {
    name: text(name),
    code: text(code),
    message: described,
    stack: text(lines.join('\n')),
    missed: missed.slice(-20),
  };
}

function report(event: object): void {
  let rest = Buffer.from(`${MARK}${JSON.stringify(event)}\n`);
  missed = [];
  while (rest.length > 0) {
    try {
      rest = rest.subarray(writeSync(2, rest));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') return;
    }
  }
}

module.exports = { report, failureOf };
export type Reporter = { report: typeof report; failureOf: typeof failureOf };
