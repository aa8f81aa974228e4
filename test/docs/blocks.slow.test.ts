// Runs the docs as a reader would. The words after a fence's language, which renderers hide, say what to do:
//
//   sh test            run the block, in the page's project: at first a copy of examples/npm-package
//   sh test in=FOLDER  start again in a copy of that folder of the repository, or in an empty one for `.empty`
//   sh test exit=1     expect that exit code
//   sh test needs=NAME skip the page where that program is missing
//   yaml file=PATH     write the block to that file
//
// Name pages as arguments to run only those.
import { cpSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { PRODUCT_ROOT } from '../../src/core/product.js';
import { needs } from '../support/needs.js';
import { CLI, tempFolder, world } from '../support/world.js';
import { PAGES, readPage } from './pages.js';

const MARKS = ['test', 'in', 'exit', 'needs', 'file'];

function markedBlocks(page) {
  return new MarkdownIt({ html: true })
    .parse(readPage(page), {})
    .filter(({ type, info }) => type === 'fence' && info.trim().includes(' '))
    .map(({ info, content, map }) => ({
      place: `${page}:${map[0] + 1}`,
      marks: Object.fromEntries(
        info
          .trim()
          .split(/\s+/)
          .slice(1)
          .map((word) => word.split('=')),
      ),
      content,
    }));
}

/** Someone who has installed proofledger, and has a checkout of a project. */
function reader(t, folder = 'examples/npm-package') {
  const user = world(t);
  if (folder !== '.empty') cpSync(join(PRODUCT_ROOT, folder), user.dir, { recursive: true });
  user.git('init');
  user.git('add', '--all');
  user.git('commit', '--allow-empty', '--message', 'Start');
  const bin = tempFolder(t, { proofledger: '#!/bin/sh\nexec "$DOCS_NODE" "$DOCS_CLI" "$@"\n' });
  const env = { PATH: bin + delimiter + user.env.PATH, DOCS_NODE: process.execPath, DOCS_CLI: CLI };
  return {
    write: user.write,
    run: (script) => user.exec('bash', ['-eo', 'pipefail', '-c', script], { env }),
  };
}

// A page may have to download an agent host.
t.setTimeout(900_000);

for (const page of process.argv.length > 2 ? process.argv.slice(2) : PAGES) {
  const blocks = markedBlocks(page);
  if (blocks.length === 0) continue;
  const programs = blocks.flatMap(({ marks }) => marks.needs ?? []);
  t.test(page, needs(...programs), async (t) => {
    let user;
    for (const { place, marks, content } of blocks) {
      const unknown = Object.keys(marks).filter((mark) => !MARKS.includes(mark));
      if (unknown.length > 0) t.fail(`${place}: unknown mark ${unknown.join(' ')}`);
      if (!user || marks.in) user = reader(t, marks.in);
      if (marks.file) user.write({ [marks.file]: content });
      if (!('test' in marks)) continue;
      const { code, stdout, stderr } = await user.run(content);
      t.equal(code, Number(marks.exit ?? 0), place, { content, stdout, stderr });
    }
  });
}
