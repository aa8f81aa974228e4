import type { WhatChanged } from '../../answers/release.js';
import { changeLists, TOLD_NONE } from '../changes.js';
import { plainLine } from '../plain-text.js';
import { section } from './sections.js';
import type { Style } from './style.js';

const MOST_LINES = 8;

/** Whoever turned the comparison off is not told so again. */
export function hasChangesToTell(changes: WhatChanged | undefined): changes is WhatChanged {
  return changes !== undefined && !changes.summary.endsWith(`${TOLD_NONE}.`);
}

export function renderChanges(changes: WhatChanged | undefined, style: Style): string[] {
  if (!hasChangesToTell(changes)) return [];
  const lists = changeLists(changes).flatMap(([heading, lines]) => [
    `${heading}:`,
    ...lines.slice(0, MOST_LINES).map((line) => `- ${plainLine(line)}`),
    ...(lines.length > MOST_LINES ? [style.dim('  and more, which `proofledger report` lists')] : []),
  ]);
  const lines = [plainLine(changes.summary), ...lists].map((line) => `  ${line}`);
  return section('What changed', lines, style);
}
