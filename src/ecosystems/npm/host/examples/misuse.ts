// Whether an error is plainly the fault of how an example uses the package. Whatever leaves a doubt is not.
import type { AnyNode } from 'acorn';
import { fullAncestor } from 'acorn-walk';
import { packageOf } from '../../read/files.js';
import type { Failure } from '../probe/failure.js';
import type { Example } from './example.js';
import { fileNameOf, type Run } from './run.js';
import { comesFrom, nameOf, rootOf } from './variables.js';

/** A place in an example's own code. Both numbers start at 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Misuse {
  /** The member that was wanted, if the fault is that it is not there. */
  name?: string;
  /** The variable that the failed call starts from. */
  variable?: string;
}

const NOT_CALLABLE = / is not a (function|constructor)$| is not a function or its return value/;
const NEEDS_NEW = /^Class constructor.* cannot be invoked without 'new'|^Cannot call a class as a function/;
const NO_HOLDER = /^Cannot (?:read properties of undefined \(reading|destructure property) '([^']+)'/;
const WRONG_TYPE =
  /^(expected|.*\bmust be|.*\bshould be)\b.*\b(string|number|integer|function|object|array|boolean|iterable)\b/i;

/** The innermost call of the example's own code in a stack trace. */
export function positionIn({ stack }: Failure, example: Example): Position | undefined {
  const [, line, column] = /^:(\d+):(\d+)/.exec(stack.split(fileNameOf(example))[1] ?? '') ?? [];
  return line === undefined ? undefined : { line: Number(line) - 1, column: Number(column) };
}

/** Whether the example's own code raised an error, and not something that it called. */
export function aroseIn({ stack }: Failure, example: Example): boolean {
  return /^ {4}at .*/m.exec(stack)?.[0].includes(fileNameOf(example)) ?? false;
}

export function misuseOf({ example, wants }: Run, failure: Failure, ownName: string): Misuse | undefined {
  const position = positionIn(failure, example);
  if (failure.name !== 'TypeError' || position === undefined) return undefined;
  const isOwn = (node: AnyNode): boolean => comesFrom(node, (each) => packageOf(each) === ownName, example);
  const nodes = nodesAt(example, position);
  const call = nodes.find((node) => node.type === 'CallExpression' || node.type === 'NewExpression');
  const callsOwn = call !== undefined && isOwn(call.callee);

  if (NEEDS_NEW.test(failure.message)) return callsOwn && callsDirectly(failure, example) ? {} : undefined;
  if (aroseIn(failure, example) && NOT_CALLABLE.test(failure.message))
    return callsOwn ? { name: nameOf(call.callee), variable: nameOf(rootOf(call.callee)) } : undefined;
  // What the package returns, or is given, may be empty only for want of a file or a setting.
  if (wants.length > 0) return undefined;
  if (!aroseIn(failure, example)) {
    const isRefused = WRONG_TYPE.test(failure.message) && thrownBy(failure, ownName);
    return isRefused && callsOwn && !call.arguments.some((each) => each.type === 'Identifier')
      ? {}
      : undefined;
  }
  const read = NO_HOLDER.exec(failure.message)?.[1];
  const holder = read === undefined ? undefined : holderOf(nodes, read, example);
  return holder && isOwn(holder.value) ? { name: holder.name } : undefined;
}

/** Whether a call goes through an earlier block's import of a module or its default, where a named export was meant. */
export function isImportMismatch(
  { example, exported }: Run,
  { name = '', variable }: Misuse,
  { message }: Failure,
): boolean {
  const earlier = example.imports.find(({ line, local }) => line < example.line && local === variable);
  if (earlier === undefined || !exported.includes(name)) return false;
  if (name === variable) return (earlier.name ?? 'default') === 'default';
  return earlier.name === 'default' && message.endsWith(' is not a function');
}

/** The nodes that hold a position, the innermost first. */
function nodesAt({ code, program }: Example, { line, column }: Position): AnyNode[] {
  const offset = code.split('\n', line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  let found: AnyNode[] = [];
  fullAncestor(program, (node, _, ancestors) => {
    if (node.start <= offset && offset < node.end && ancestors.length > found.length) found = [...ancestors];
  });
  return found.reverse();
}

/** For `a.b.read`, or `{ b: { read } } = a`: the member `b` that was undefined, and the value that lacks it. */
function holderOf(
  nodes: readonly AnyNode[],
  read: string,
  { code }: Example,
): { name: string; value: AnyNode } | undefined {
  for (const node of nodes) {
    if (node.type === 'MemberExpression' && nameOf(node) === read) {
      const name = node.object.type === 'MemberExpression' ? nameOf(node.object) : undefined;
      return name === undefined ? undefined : { name, value: node.object };
    }
    if (node.type === 'VariableDeclarator' && node.init) {
      const nested = /([\w$]+)\s*:\s*\{\s*([\w$]+)/g;
      const name = [...code.slice(node.id.start, node.id.end).matchAll(nested)].find(
        (match) => match[2] === read,
      )?.[1];
      return name === undefined ? undefined : { name, value: node.init };
    }
  }
  return undefined;
}

/** A class refuses a call from within itself, or from its compiler's helper, so the caller comes a frame or two later. */
function callsDirectly({ message, stack }: Failure, example: Example): boolean {
  const frames = stack.match(/^ {4}at .*/gm) ?? [];
  return frames
    .slice(0, message.startsWith('Class') ? 1 : 3)
    .some((frame) => frame.includes(fileNameOf(example)));
}

function thrownBy({ stack }: Failure, name: string): boolean {
  const frame = /^ {4}at .*/m.exec(stack)?.[0].replaceAll('\\', '/') ?? '';
  return frame.split('node_modules/').at(-1)?.startsWith(`${name}/`) ?? false;
}
