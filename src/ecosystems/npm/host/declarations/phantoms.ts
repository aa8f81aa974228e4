import type { Request } from '../compare/shapes.js';
import type { Shape } from '../inside/shape.cjs';
import type { Use } from '../inside/type-uses.cjs';
import { nodeSide } from '../compare/load-shapes.js';
import type { Installed } from '../probe/inside.js';

/** The uses of a type that was declared as a value too, though the code never had one. Mending that breaks no one. */
export async function phantomsAmong(
  lost: readonly Use[],
  kept: readonly Use[],
  previous: Installed,
  moduleOf: (use: Use) => Request,
): Promise<Set<Use>> {
  const types = new Set(kept.filter(({ kind }) => kind === 'type').map(({ label }) => label));
  const nameOf = ({ label }: Use): string => label.replace(/^default\./, '');
  const values = lost.filter(
    (use) =>
      types.has(nameOf(use)) && (use.kind === 'value' || use.line.endsWith(` library.${nameOf(use)};`)),
  );
  if (values.length === 0) return new Set();
  const loads = await nodeSide(previous).load(values.map(moduleOf));
  return new Set(values.filter((use, index) => lacks(loads[index]?.shape, nameOf(use))));
}

/** Neither the module nor its default export has the name. */
function lacks(shape: Shape | undefined, name: string): boolean {
  if (!shape?.members || shape.isOpen || name.includes('.') || shape.others?.includes(name)) return false;
  return shape.members.every(([member, value]) => member !== name && (!value.members || lacks(value, name)));
}
