#!/usr/bin/env node
import { mkdir, writeFile } from 'node:fs/promises';
import { fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const inputSchema = fromJsonSchema({
  type: 'object',
  properties: { name: { type: 'string' }, text: { type: 'string' } },
  required: ['name', 'text'],
});

function answer(text, isError = false) {
  return { content: [{ type: 'text', text }], isError };
}

async function saveNote({ name, text }) {
  if (!/^[\w-]+$/.test(name)) return answer('A name has only letters, digits and hyphens.', true);
  await mkdir('notes', { recursive: true });
  try {
    await writeFile(`notes/${name}.md`, `${text}\n`, { flag: 'wx' });
  } catch (error) {
    if (error.code !== 'EEXIST') throw error;
    return answer(`There is already a note named ${name}.`, true);
  }
  return answer(`Saved notes/${name}.md`);
}

serveStdio(() => {
  const server = new McpServer({ name: 'notes', version: '1.0.0' });
  server.registerTool('save_note', { description: 'Saves a new note.', inputSchema }, saveNote);
  return server;
});

// stdout belongs to the protocol.
console.error('notes-mcp is serving on stdio');
