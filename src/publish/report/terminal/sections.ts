import { printable } from '../../../core/text.js';
import type { Style } from './style.js';

/** A title above its lines; nothing when there are none. */
export function section(title: string, lines: readonly string[], style: Style): string[] {
  return lines.length === 0 ? [] : ['', style.bold(title), ...lines];
}

/** A title above rows in aligned columns; nothing when there are no rows. */
export function renderSection(title: string, rows: readonly (readonly string[])[], style: Style): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(cell.trim()).replaceAll(/[\n\t]+/g, ' ')));
  const widthOf = (column: number): number =>
    cells.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = cells[0]?.map((_cell, column) => widthOf(column)) ?? [];
  const lines = cells.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join('  ')}`.trimEnd(),
  );
  return section(title, lines, style);
}

export function renderWarnings(warnings: readonly string[], style: Style): string[] {
  return warnings.length === 0
    ? []
    : ['', ...warnings.map((text) => `${style.yellow('warning:')} ${printable(text)}`)];
}
