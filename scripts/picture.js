// Draws the README's picture, docs/run.svg, from what the command prints on a copy of the example package.
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { root } from './toolchain.js';

const [CHARACTER, LINE, MARGIN] = [7.8, 19, 20];
const MOST_COLUMNS = 110;

/** The class for each ANSI code that turns a style on, and the codes that turn styles off. */
const STYLES = { 1: 'bold', 2: 'dim', 31: 'red', 32: 'green', 33: 'yellow', 36: 'cyan' };
const RESETS = { 22: ['bold', 'dim'], 39: ['red', 'green', 'yellow', 'cyan'] };

const CSS = `text { font: 13px ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; fill: #e6edf3; white-space: pre }
.bold { font-weight: 700 } .dim { fill: #9198a1 } .red { fill: #ff7b72 } .green { fill: #56d364 }
.yellow { fill: #e3b341 } .cyan { fill: #79c0ff }`;

const CASES = `cases:
  - { id: by-name, kind: positive, run: greet Ada, expect: { stdout: { contains: 'Hello, Ada' } }, untested: Names outside ASCII. }
  - { id: no-name, kind: negative, run: greet, expect: { exit: 2, stderr: { matches: '^usage:' } }, untested: Other bad arguments. }
`;

/** The example package, with the README's cases and a bug for one of them to find. */
function makeProject(dir) {
  cpSync(join(root, 'examples/npm-package'), dir, { recursive: true });
  const library = join(dir, 'lib/greet.js');
  writeFileSync(library, readFileSync(library, 'utf8').replace('${name}', '${name.first}'));
  mkdirSync(join(dir, 'cases'));
  writeFileSync(join(dir, 'cases/greeting.yaml'), CASES);
}

function transcript(scratch) {
  const cwd = join(scratch, 'greet');
  const env = {
    ...process.env,
    PROOFLEDGER_HOME: join(scratch, 'home'),
    PROOFLEDGER_LEDGER: '',
    PROOFLEDGER_PREVIOUS: 'none',
    FORCE_COLOR: '1',
    NO_COLOR: '',
  };
  makeProject(cwd);
  const main = join(root, 'dist/src/cli/main.js');
  const { status, stdout, stderr } = spawnSync(process.execPath, [main, 'run'], {
    cwd,
    env,
    encoding: 'utf8',
  });
  if (status !== 1)
    throw new Error(`the run should have found the bug, and ended with ${status}:\n${stdout}${stderr}`);
  return `${dim('$')} proofledger run\n${stdout.trimEnd()}`;
}

function dim(text) {
  return `\u001b[2m${text}\u001b[22m`;
}

/** Rows of styled characters, wrapped as a terminal would. */
function screenOf(text) {
  const rows = [[]];
  let styles = [];
  for (const [, code, character] of text.matchAll(/\p{Cc}\[(\d+)m|([^])/gu)) {
    if (code) styles = [...styles, STYLES[code]].filter((style) => style && !RESETS[code]?.includes(style));
    else if (character === '\n') rows.push([]);
    else if (rows.at(-1).length === MOST_COLUMNS) rows.push([{ character, style: styles.join(' ') }]);
    else rows.at(-1).push({ character, style: styles.join(' ') });
  }
  return rows;
}

/** Each run of one style starts at its own column, so that the columns line up in any font. */
function drawRow(cells, row) {
  const starts = [...cells.keys()].filter((column) => cells[column].style !== cells[column - 1]?.style);
  const spans = starts.map((start, index) => {
    const text = cells
      .slice(start, starts[index + 1])
      .map(({ character }) => character)
      .join('');
    const escaped = text.replaceAll(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
    return `<tspan x="${(MARGIN + start * CHARACTER).toFixed(1)}" class="${cells[start].style}">${escaped}</tspan>`;
  });
  return cells.length === 0 ? '' : `<text y="${MARGIN + 14 + row * LINE}">${spans.join('')}</text>\n`;
}

function draw(rows) {
  const width = Math.ceil(Math.max(...rows.map(({ length }) => length)) * CHARACTER) + 2 * MARGIN;
  const height = rows.length * LINE + 2 * MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" xml:space="preserve">
<title>The output of proofledger run on a small npm package, with one case that fails</title>
<style>${CSS}</style>
<rect width="100%" height="100%" rx="8" fill="#0d1117"/>
${rows.map(drawRow).join('')}</svg>\n`;
}

const scratch = mkdtempSync(join(tmpdir(), 'proofledger-picture-'));
try {
  writeFileSync(join(root, 'docs/run.svg'), draw(screenOf(transcript(scratch))));
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
