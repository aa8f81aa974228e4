import { posix } from 'node:path';
import type { CaseSource, Expect } from '../../core/generated/types.js';
import { parentsOf } from '../../core/walk.js';
import type { CaseFault } from './case-faults.js';

/** `$HOME`, `${name}` or `%APPDATA%`, but not a file such as `$id.tsx`. */
const VARIABLE = /(?<![\\\w])\$(?:\{|[A-Z][A-Z\d_]+\b)|^%\w+%/;

/** The paths of a case that lie outside its workspace, or with which a check could not fail. */
export function pathFaults({ files = {}, expect = {} }: Partial<CaseSource>): CaseFault[] {
  const written = new Set(Object.keys(files).map((path) => posix.normalize(path)));
  const globs = typeof expect.workspace === 'object' ? expect.workspace.only : [];
  const unusable = [
    ...Object.keys(files).map((name) => ({ name, path: ['files', name] })),
    ...Object.keys(expect.files ?? {}).map((name) => ({ name, path: ['expect', 'files', name] })),
    ...globs.map((name) => ({ name, path: ['expect', 'workspace', 'only'] })),
  ].flatMap(({ name, path }) => {
    const fault = pathFault(name, path[0] === 'expect');
    return fault ? { path, ...fault } : [];
  });
  const folders = new Set([...written].flatMap(parentsOf));
  const clashes = Object.keys(files)
    .filter((name) => name.endsWith('/') || folders.has(posix.normalize(name)))
    .map((name) => ({
      path: ['files', name],
      message: `"${name}" is a folder, so it cannot hold text`,
      next: 'Name a file inside it; its folders are made for it.',
    }));
  return [...unusable, ...clashes, ...workspaceFaults(expect)];
}

function pathFault(name: string, isExpected: boolean): Omit<CaseFault, 'path'> | undefined {
  // Each choice of a glob such as {a,../b} is a path too.
  const choices = (/^\{(.*)\}/.exec(name)?.[1] ?? '').split(',').filter((choice) => /[^.]|\.\./.test(choice));
  if (VARIABLE.test(name)) {
    return {
      message: `the path "${name}" is not inside the workspace: variables are not expanded in it`,
      next: 'Write it relative to the workspace. For a file elsewhere, use a command, as in then: test ! -e "$HOME/.greetrc".',
    };
  }
  if (![name, ...choices].every(isInsideWorkspace)) {
    const next = 'Write a relative path with no "..". For a file elsewhere, use a command under `then`.';
    return { message: `the path "${name}" is not inside the workspace`, next };
  }
  if (!isExpected || !/\\[\w.]/.test(name)) return undefined;
  return {
    message: `the path "${name}" has a backslash between its folders`,
    next: 'Write / on every system.',
  };
}

function workspaceFaults({ workspace }: Expect): CaseFault[] {
  const globs = typeof workspace === 'object' ? workspace.only : [];
  const all = globs.find((glob) => /^(?:\.\/)?\*\*(?:\/\*{1,2})?$/.test(glob));
  if (all === undefined) return [];
  const message = `"${all}" allows every change, so this check cannot fail`;
  return [
    { path: ['expect', 'workspace', 'only'], message, next: 'Name the paths that may change, or remove it.' },
  ];
}

function isInsideWorkspace(path: string): boolean {
  const steps = path.split(/[\\/]/);
  const isRooted = /^([\\/]|[A-Za-z]:[\\/]|~[\w.-]*[\\/]|~$)/.test(path);
  return (
    !isRooted && !steps.includes('..') && !path.includes('\0') && steps.some((step) => !/^\.?$/.test(step))
  );
}
