import type { Break, Changes } from '../../../../core/changes.js';
import type { Way } from '../../read/exports.js';
import type { Shape, ValueType } from '../inside/shape.cjs';

/** One way to load one subpath. */
export interface Request {
  way: Way;
  specifier: string;
}

type Difference = Pick<Changes, 'breaks' | 'added'>;

const A_VALUE: Readonly<Record<ValueType, string>> = {
  function: 'a function',
  class: 'a class',
  component: 'a component',
  object: 'an object',
  primitive: 'a plain value',
};

/** The names that an entry has lost or gained, and the values that can no longer be used as they were. */
export function compareShapes(before: Shape, after: Shape, { way, specifier }: Request): Difference {
  const loaded = way === 'require' ? `require('${specifier}')` : `(await import('${specifier}'))`;
  const difference: Difference = { breaks: [], added: [] };

  function compare(was: Shape, is: Shape, names: readonly string[]): void {
    const name = names.at(-1);
    const expression = [loaded, ...names].join('.');
    if (!fits(was.type, is.type)) {
      const isWrapped = is.members?.some(([member, { type }]) => member === 'default' && type === was.type);
      difference.breaks.push({
        kind: 'shape',
        what: `${name === undefined ? `What \`${loaded}\` gives` : `The ${describe(names, specifier)}`} is no longer ${A_VALUE[was.type]}`,
        usage: usageOf(expression, was.type),
        detail: `it is ${isWrapped ? '{ default }' : A_VALUE[is.type]}`,
        name,
        // A constructor that becomes a class breaks only those who called it without `new`.
        ...(is.type === 'class' &&
          !/^[a-z]/.test(name === 'default' ? '' : (name ?? '')) && {
            doubt: 'it may have been meant for `new`',
          }),
      });
      return;
    }
    const [had, has] = [new Map(was.members), new Map(is.members)];
    for (const [member, shape] of had) {
      const now = has.get(member);
      if (now) compare(shape, now, [...names, member]);
      else if (!is.isOpen && !is.others?.includes(member))
        difference.breaks.push(lost([...names, member], shape, was));
    }
    for (const member of has.keys()) {
      if (name === undefined && !had.has(member) && !member.startsWith('_'))
        difference.added.push(`the ${describe([member], specifier)}`);
    }
  }

  function lost(names: readonly string[], { type }: Shape, holder: Shape): Break {
    const name = names.at(-1) ?? '';
    const binding = name === 'default' ? 'value' : `{ ${name} }`;
    const isImported = way === 'import' && names.length === 1;
    const expression = [loaded, ...names].join('.');
    return {
      kind: 'export',
      what: `The ${describe(names, specifier)} is gone`,
      usage: isImported ? `import ${binding} from '${specifier}'` : usageOf(expression, type),
      name,
      ...(holder.isInstance &&
        type !== 'function' &&
        type !== 'class' && { doubt: "it was an object's own state" }),
    };
  }

  compare(before, after, []);
  return difference;
}

function describe([name, member]: readonly string[], specifier: string): string {
  if (member !== undefined) return `member \`${member}\` of the default export of ${specifier}`;
  return `${name === 'default' ? 'default export' : `export \`${name}\``} of ${specifier}`;
}

/** Whether what users did with the old value can be done with the new. */
function fits(was: ValueType, is: ValueType): boolean {
  if (was === 'function') return is === 'function' || is === 'component';
  if (was === 'class') return is === 'class' || is === 'function' || is === 'component';
  return was === 'primitive' || is !== 'primitive';
}

function usageOf(expression: string, type: ValueType): string {
  if (type === 'function') return `${expression}()`;
  return type === 'class' ? `new (${expression})()` : `${expression}.valueOf()`;
}
