import type { Agent } from './agent.js';
import { claudeCode } from './claude-code.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import { skills } from './skills.js';

/** Their pinned versions are kept apart, so that planning a run loads none of this code. */
export const AGENTS: Readonly<Record<string, Agent>> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  opencode,
  skills,
};
