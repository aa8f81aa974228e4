import type { InitAnswer, InitFile } from '../../answers/init.js';
import { printable } from '../../../core/text.js';
import type { Style } from './style.js';

/** `agentLines` tell of what `--agents` set up. */
export function renderInit(
  { files, notes, packages }: InitAnswer,
  style: Style,
  agentLines: string[] = [],
): string[] {
  const width = Math.max(...files.map(({ path }) => path.length));
  const flag = packages ? ' --workspaces' : '';
  const line = ({ path, status, about = 'it was there already' }: InitFile): string =>
    `${status === 'written' ? style.green('Wrote') : 'Kept '} ${printable(path.padEnd(width))}  ${style.dim(printable(about))}`;
  return [
    ...files.map(line),
    ...notes.flatMap((note) => ['', `${style.yellow('note:')} ${printable(note)}`]),
    ...(agentLines.length > 0 ? ['', ...agentLines] : []),
    '',
    `Next: ${style.bold(`proofledger run${flag} && proofledger gate${flag}`)}`,
  ];
}
