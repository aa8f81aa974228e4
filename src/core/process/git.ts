import { runTool, type ToolResult, userEnvironment } from './tool.js';

export interface GitOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

/** A git hook sets these, and they would make every git command act on the hook's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE)$/;

export function git(args: readonly string[], { cwd, env, signal }: GitOptions): Promise<ToolResult> {
  const inherited = Object.entries(env ?? userEnvironment()).filter(
    ([name]) => !REPOSITORY_VARIABLES.test(name),
  );
  const settings = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C' };
  return runTool('git', args, { cwd, env: { ...Object.fromEntries(inherited), ...settings }, signal });
}
