const described = (name, more = '') => `---\nname: ${name}\ndescription: Use when asked.\n${more}---\n`;

/** The start of each SKILL.md, by its folder. */
const HEADS = {
  sound: described('sound'),
  crlf: described('crlf').replaceAll('\n', '\r\n'),
  'dead-link': `${described('dead-link')}See [the rest](missing.md).\n`,
  bom: `\uFEFF${described('bom')}`,
  colon: '---\nname: colon\ndescription: Use when: asked\n---\n',
  'open-quote': '---\nname: open-quote\ndescription: "Use when asked.\n---\n',
  nameless: '---\ndescription: Use when asked.\n---\n',
  undescribed: '---\nname: undescribed\n---\n',
  bare: '',
  renamed: described('another-name'),
  upper: described('Upper'),
  wordy: `---\nname: wordy\ndescription: ${'Use it. '.repeat(138)}\n---\n`,
  'extra-key': described('extra-key', 'colour: red\n'),
};

const bodyOf = (folder) => `These are the instructions of the skill that lives in the folder ${folder}.\n`;

/** Skills on which the hosts disagree, beside two that all of them load. */
export const BAD_SKILLS = {
  ...Object.fromEntries(
    Object.entries(HEADS).map(([folder, head]) => [`skills/${folder}/SKILL.md`, head + bodyOf(folder)]),
  ),
  'skills/lower-case/skill.md': described('lower-case') + bodyOf('lower-case'),
  'skills/group/deep/SKILL.md': described('deep') + bodyOf('deep'),
  // For the user alone, so that no host would list it anyway.
  'skills/by-hand/skill.md': described('by-hand', 'disable-model-invocation: true\n') + bodyOf('by-hand'),
  'skills/by-hand/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
};
