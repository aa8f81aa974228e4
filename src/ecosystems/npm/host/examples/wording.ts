import { findingMaker, type Words } from '../../../../core/wording.js';

interface Fault {
  error: string;
  /** The README's line of code. */
  usage: string;
}

export const EXAMPLE_WORDING = {
  'example-import-missing': ({ error }: Fault): Words => ({
    message: `An example imports what does not exist: ${error}.`,
    fix: 'Correct the example, or export what it imports.',
  }),
  'example-import-mismatch': ({ error, usage }: Fault): Words => ({
    message: `With the import of an earlier block, an example throws ${error}, at \`${usage}\`.`,
    fix: 'The package has a named export for that. Show it being imported by its name.',
  }),
  'example-throws': ({ error, usage }: Fault): Words => ({
    message: `An example throws ${error}, at \`${usage}\`.`,
    fix: 'Correct the example or the code. If the example is meant to throw, say so in a comment beside that line.',
  }),
};

export const finding = findingMaker(EXAMPLE_WORDING);
