import { findingMaker, type Wording } from '../../../../core/wording.js';

const ALL_DROP = 'every host drops the skill';
const SPEC_BREAK = 'hosts that hold to the Agent Skills spec skip the skill';
const FENCE_FAULTS = {
  absent: 'There is no frontmatter',
  unclosed: 'The frontmatter has no closing --- line',
  'late-fence': 'Something stands before the opening ---',
};

/** docs/findings/skills.md has an entry for each. Which hosts drop a skill was observed on the real programs. */
export const SKILL_WORDING = {
  'skill-file-name': ({ name }: { name: string }) => ({
    message: `The file is named ${name}, so ${ALL_DROP}.`,
    fix: 'Rename it to SKILL.md, with `git mv` so that git sees it.',
  }),
  'skill-too-deep': () => ({
    message:
      "Claude Code and Gemini CLI look only one folder below a plugin's skills/, so they drop the skill.",
    fix: "Move its folder up into skills/, or name its parent in the manifest's `skills`.",
  }),
  'skill-without-folder': () => ({
    message: 'This file reads like a skill, and no host loads one that has no folder of its own.',
    fix: 'Move it to skills/NAME/SKILL.md.',
  }),
  'skill-linked': () => ({
    message:
      "The skill's folder is a symbolic link, so the skills installer drops it, and so does Codex in a plugin.",
    fix: 'Ship the folder itself in its place.',
  }),
  'skill-too-large': () => ({
    message: 'The file or its frontmatter is too large to read as a skill.',
    fix: 'Move the detail into files that it links to.',
  }),
  'skill-encoding': () => ({
    message: 'The file is not UTF-8, so hosts drop the skill or garble it.',
    fix: 'Save it as UTF-8.',
  }),
  'skill-bom': () => ({
    message: 'The file starts with a byte order mark, so Codex and the skills installer drop the skill.',
    fix: 'Save it as UTF-8 without a BOM.',
  }),
  'skill-frontmatter-missing': ({ fault }: { fault: keyof typeof FENCE_FAULTS }) => ({
    message: `${FENCE_FAULTS[fault]}, so ${ALL_DROP}.`,
    fix: 'Start the file with a --- line, then `name` and `description`, then another --- line.',
  }),
  'skill-fence-padded': () => ({
    message: 'A space follows the opening ---, so the skills installer drops the skill.',
    fix: 'Remove the space.',
  }),
  'skill-yaml-colon': () => ({
    message: 'A value holds ": " and has no quotes, so the skills installer drops the skill.',
    fix: 'Put the value in double quotes.',
  }),
  'skill-yaml-invalid': ({ detail }: { detail: string }) => ({
    message: `The frontmatter is not valid YAML (${detail}), so the skills installer, Codex and OpenCode may drop the skill.`,
    fix: 'Correct it. A value that starts with a quote, a bracket or a sign such as * or @ needs quotes around it all.',
  }),
  'skill-name-missing': ({ suggestion }: { suggestion: string }) => ({
    message: 'There is no text in `name`, so the skills installer, Gemini CLI and OpenCode drop the skill.',
    fix: `Add \`name: ${suggestion}\`.`,
  }),
  'skill-name-invalid': ({ name }: { name: string }) => ({
    message: `The name "${name}" is not lower-case letters and digits joined by single hyphens, so ${SPEC_BREAK}.`,
    fix: 'Rename the skill and its folder.',
  }),
  'skill-name-mismatch': ({ name, folder }: { name: string; folder: string }) => ({
    message: `The name "${name}" differs from the folder "${folder}": Claude Code goes by the folder, other hosts by the name.`,
    fix: 'Make the two the same.',
  }),
  'skill-name-duplicate': ({ name, otherPath }: { name: string; otherPath: string }) => ({
    message: `${otherPath} is also named "${name}", so hosts load only one of them.`,
    fix: 'Rename one.',
  }),
  'skill-description-missing': () => ({
    message:
      'There is no text in `description`, so Claude Code, Codex, Gemini CLI and the skills installer drop the skill.',
    fix: 'Add a description that says what the skill does and when to use it.',
  }),
  'skill-field-too-long': ({ field, length, most }: { field: string; length: number; most: number }) => ({
    message: `\`${field}\` has ${length} characters and may have ${most}, so ${SPEC_BREAK}.`,
    fix: 'Shorten it.',
  }),
  'skill-field-type': ({ field, wanted }: { field: string; wanted: string }) => ({
    message: `The Agent Skills spec wants \`${field}\` to be ${wanted}.`,
    fix: 'Change it. Quotes keep a number as text.',
  }),
  'skill-key-unknown': ({ key }: { key: string }) => ({
    message: `Neither a host nor the Agent Skills spec has the key \`${key}\`, so hosts ignore it and the spec's validator refuses the skill.`,
    fix: 'Correct its spelling, or move it under `metadata`.',
  }),
  'skill-key-unportable': ({ keys }: { keys: string }) => ({
    message: `The Agent Skills spec does not have ${keys}: today's hosts load the skill, and the spec's validator refuses it.`,
    fix: 'Keep what a host of yours reads, and move the rest under `metadata`.',
  }),
  'skill-body-empty': () => ({
    message: 'The skill has no instructions after its frontmatter.',
    fix: 'Write what the agent should do.',
  }),
  'skill-body-long': ({ lines }: { lines: number }) => ({
    message: `The instructions have ${lines} lines, and the Agent Skills spec advises under 500.`,
    fix: 'Move the detail into files that SKILL.md links to.',
  }),
  'skill-file-missing': ({ file }: { file: string }) => ({
    message: `The skill tells the agent to use ${file}, which is not in the release.`,
    fix: 'Correct the path, or ship the file: check the `files` list and the ignore files.',
  }),
  'skill-link-broken': () => ({
    message: 'This symbolic link leads to nothing in the release, so it dangles after an install.',
    fix: 'Ship the files themselves in its place.',
  }),
} satisfies Wording;

export const finding = findingMaker(SKILL_WORDING);
