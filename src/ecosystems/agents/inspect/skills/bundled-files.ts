// Files that a skill tells the agent to run or read. `package/links` follows those that are written as links.
import type { Finding } from '../../../../core/generated/types.js';
import type { Subject } from '../../../../core/subject.js';
import { onePer } from '../../../../core/wording.js';
import { below, locate, namesIn } from '../../../../subject/locate.js';
import type { Skill } from '../../read/skills.js';
import { finding } from './wording.js';

/** A path of a file, with the variable for its skill's or its plugin's folder before it, if it has one. */
const PATH =
  /(?<![\w./@$~}>*-]|\]\()(?:(\$\{?CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT)\}?|\{baseDir\})"?\/|\.\/)?((?:[\w-][\w.-]*\/)*[\w-][\w.-]*\.[a-z]{1,5})(?![\w/*{<-]|\.\w)/g;
/** The folders that the Agent Skills spec gives a skill for its own files. */
const USUAL_FOLDERS = ['scripts', 'references', 'reference', 'assets'];
/** The last of these before a path says what the agent does with it. Group 1 is set where it only uses the file. */
const VERB =
  /(?<![\w./-])(?:(run|read|see|load|execute|consult|follow|refer|use|open|source|cat|python3?|node|bash|sh|uv|bun|deno|tsx|ruby)|creat\w+|writ\w+|sav\w+|generat\w+|add|out(?:put)?)\b|--out| -o | > /gi;
/** The file is an example, or one of the user's. */
const IS_NOT_BUNDLED = /\b(?:example|such as|would|your|user's|project's)\b|e\.g\./i;
const SHELL_FENCE = /^(?:|bash|sh|shell|zsh|console|text)$/;

export function checkBundledFiles(subject: Subject, skill: Skill): Finding[] {
  const ownFolders = new Set([...USUAL_FOLDERS, ...namesIn(subject, skill.folder)]);
  const [ownRoot, pluginRoot] = [skill.folder, skill.plugin ?? ''];
  const findings = instructionLines(skill.body).flatMap((text, index) =>
    [...text.matchAll(PATH)].flatMap(({ 1: variable, 2: file = '', index: at }) => {
      const isOwn =
        variable !== undefined || (file.includes('/') && ownFolders.has(file.split('/')[0] ?? ''));
      if (!isOwn || !isUsedAfter(text.slice(0, at))) return [];
      // An agent that is given a bare path may also try it from the plugin's folder.
      const roots =
        variable === undefined ? [ownRoot, pluginRoot] : [variable.includes('PLUGIN') ? pluginRoot : ownRoot];
      if (roots.some((root) => 'path' in locate(subject, below(root, file)))) return [];
      return finding(
        'skill-file-missing',
        'warning',
        { file },
        { path: skill.path, line: skill.bodyLine + index },
      );
    }),
  );
  return onePer(findings, ({ message }) => message);
}

/** A path at the start of a line is a command. */
function isUsedAfter(before: string): boolean {
  const verb = [...before.matchAll(VERB)].at(-1);
  return !IS_NOT_BUNDLED.test(before) && (verb ? verb[1] !== undefined : /^\s*(?:\$ )?"?$/.test(before));
}

/** The body's lines. Those of a block that shows a file, and not commands, are left empty. */
function instructionLines(body: string): string[] {
  let block: { fence: string; showsFile: boolean } | undefined;
  return body.split('\n').map((line) => {
    const [, fence, language = ''] = /^\s*(`{3,}|~{3,})(\S*)/.exec(line) ?? [];
    if (block === undefined)
      block = fence === undefined ? undefined : { fence, showsFile: !SHELL_FENCE.test(language) };
    else if (fence?.startsWith(block.fence) && language === '') block = undefined;
    else block.showsFile ||= line.startsWith('#!');
    return block?.showsFile ? '' : line.slice(0, 2000);
  });
}
