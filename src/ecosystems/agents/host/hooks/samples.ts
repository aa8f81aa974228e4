// What a host sends to a hook on stdin, for each event.
import { join } from 'node:path';
import { execPattern } from '../../../../checks/pattern.js';
import { textOf } from '../../../../core/json.js';
import type { Hook } from '../../read/hooks.js';
import type { PluginHost } from '../../read/plugins.js';

type Fields = Record<string, unknown>;

export interface Sample {
  fields: Fields;
  /** False when the event or the tool is not known here, so that the hook may miss a field that a host would send. */
  isComplete: boolean;
}

/** A file of the workspace, which the samples of tools name. */
export const SAMPLE_FILE = { name: 'notes.txt', text: 'Hello.\n' };

const prompt = 'Say hello.';
const stop = { stop_hook_active: false, last_assistant_message: 'Hello.' };
const agent = { agent_id: 'sample', agent_type: 'general-purpose' };
const task = { task_id: '1', task_subject: prompt };
const request = { model: 'sample', messages: [{ role: 'user', content: prompt }], config: {} };
const ofTool = { tool_use_id: 'sample' };

const CLAUDE_EVENTS: Readonly<Record<string, Fields>> = {
  Setup: { trigger: 'init' },
  SessionStart: { source: 'startup', model: 'sample' },
  UserPromptSubmit: { prompt },
  PreToolUse: ofTool,
  PermissionRequest: { ...ofTool, permission_suggestions: [] },
  PermissionDenied: { ...ofTool, reason: 'Not allowed.' },
  PostToolUse: {
    ...ofTool,
    tool_response: { stdout: 'hello\n', stderr: '', interrupted: false, success: true },
  },
  PostToolUseFailure: { ...ofTool, error: 'Exit code 1', is_interrupt: false },
  Notification: { message: 'Waiting for your input', notification_type: 'idle_prompt' },
  SubagentStart: agent,
  SubagentStop: { ...agent, ...stop },
  TaskCreated: task,
  TaskCompleted: task,
  PreCompact: { trigger: 'manual', custom_instructions: '' },
  PostCompact: { trigger: 'manual', compact_summary: 'Said hello.' },
  Stop: stop,
  SessionEnd: { reason: 'other' },
};

const GEMINI_EVENTS: Readonly<Record<string, Fields>> = {
  SessionStart: { source: 'startup' },
  BeforeAgent: { prompt },
  BeforeModel: { llm_request: request },
  BeforeToolSelection: { llm_request: request },
  AfterModel: {
    llm_request: request,
    llm_response: { candidates: [{ content: { role: 'model', parts: ['Hello.'] }, finishReason: 'STOP' }] },
  },
  BeforeTool: ofTool,
  AfterTool: { ...ofTool, tool_response: { llmContent: 'hello', returnDisplay: 'hello' } },
  Notification: { notification_type: 'ToolPermission', message: 'A tool needs your consent', details: {} },
  PreCompress: { trigger: 'manual' },
  AfterAgent: { prompt, prompt_response: 'Hello.', stop_hook_active: false },
  SessionEnd: { reason: 'exit' },
};

/** The events that have a sample, in the order of a session. Codex has some of Claude Code's. */
export function eventsOf(host: PluginHost): string[] {
  return Object.keys(host === 'gemini' ? GEMINI_EVENTS : CLAUDE_EVENTS);
}

/** Gemini CLI compares the matcher of these events as plain text, so `startup|clear` is never met. */
export function neverFires({ event, matcher }: Hook, host: PluginHost): boolean {
  return (
    host === 'gemini' && ['SessionStart', 'SessionEnd', 'PreCompress'].includes(event) && /\W/.test(matcher)
  );
}

/** A sample of the hook's event that its matcher lets through. */
export function sampleFor(hook: Hook, host: PluginHost, workspace: string): Sample {
  const { event, matcher } = hook;
  const known = (host === 'gemini' ? GEMINI_EVENTS : CLAUDE_EVENTS)[event];
  const [firstChoice = ''] = /[\w-]+/.exec(matcher) ?? [];
  if (!eventsOf(host).includes(event) || known === undefined) return { fields: {}, isComplete: false };
  if (!('tool_use_id' in known)) {
    const matched = ['source', 'trigger', 'reason', 'notification_type', 'agent_type'].find(
      (key) => key in known,
    );
    return {
      fields: { ...known, ...(matched && firstChoice && { [matched]: firstChoice }) },
      isComplete: true,
    };
  }
  const tools = toolsOf(host, join(workspace, SAMPLE_FILE.name), textOf(hook.fields.if));
  const name = Object.keys(tools).find((tool) => matches(matcher, tool));
  const fields = { ...known, tool_name: name ?? firstChoice, tool_input: tools[name ?? ''] ?? {} };
  return { fields, isComplete: name !== undefined };
}

/** `condition` is a hook's `if`, such as `Bash(git commit:*)`. */
function toolsOf(host: PluginHost, file_path: string, condition = ''): Record<string, Fields> {
  const command = /^Bash\(([^:*)]+)/.exec(condition)?.[1]?.trim() ?? 'echo hello';
  const write = { file_path, content: SAMPLE_FILE.text };
  const edit = { old_string: 'Hi', new_string: 'Hello' };
  if (host === 'gemini') {
    return {
      run_shell_command: { command },
      write_file: write,
      replace: { file_path, ...edit },
      read_file: { file_path },
    };
  }
  return {
    Bash: { command, description: prompt },
    Write: write,
    Edit: { file_path, ...edit },
    MultiEdit: { file_path, edits: [edit] },
    Read: { file_path },
    Glob: { pattern: '*.txt' },
    Grep: { pattern: 'Hello' },
    WebFetch: { url: 'https://example.invalid/', prompt },
    WebSearch: { query: 'hello' },
  };
}

function matches(matcher: string, tool: string): boolean {
  try {
    return execPattern(new RegExp(matcher && `^(?:${matcher})$`), tool) !== null;
  } catch {
    return false;
  }
}
