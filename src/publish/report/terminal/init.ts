import type { InitAnswer, InitFile } from '../../answers/init.js';
import { printable } from '../../../core/text.js';
import { renderAgentsSetup } from '../../../goals/terminal/init-agents.js';
import type { Style } from './style.js';

export function renderInit({ files, notes, agents }: InitAnswer, style: Style): string[] {
  const width = Math.max(...files.map(({ path }) => path.length));
  const line = ({ path, status, about = 'it was there already' }: InitFile): string =>
    `${status === 'written' ? style.green('Wrote') : 'Kept '} ${printable(path.padEnd(width))}  ${style.dim(printable(about))}`;
  return [
    ...files.map(line),
    ...notes.flatMap((note) => ['', `${style.yellow('note:')} ${printable(note)}`]),
    ...(agents ? ['', ...renderAgentsSetup(agents, style)] : []),
    '',
    `Next: ${style.bold('proofledger run && proofledger gate')}`,
  ];
}
