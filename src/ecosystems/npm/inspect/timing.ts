import type { AnyNode, Function as FunctionNode } from 'acorn';

/**
 * When a piece of code runs: as its file loads, on some later call or branch, or `guarded`,
 * where its author expects it to fail or keeps it for another setting.
 */
export type Timing = 'load' | 'later' | 'guarded';

/** A test that asks about the machine, the runtime or a developer's switch, rather than the user's input. */
const ASKS_ABOUT_SETTING =
  /\btypeof\b|exists|process\.(env\b(?!\.NODE_ENV)|platform|arch|versions?|browser)|require\.main|module\.parent|platform|\b(is_?)?(dev|debug|test|browser|deno|bun|electron)|^(false|0|!1)$/i;
const LONGEST_TEST = 400;

/** `path` leads from the program to the node, which is its last item. */
export function timingOf(path: readonly AnyNode[], source: string): Timing {
  const timings = path.map((node, index) => timingWithin(node, path[index + 1], path[index - 1], source));
  if (timings.includes('guarded') || isCaught(path)) return 'guarded';
  const isLoadedOnDemand = path.at(-1)?.type === 'ImportExpression' && path.some(isFunction);
  return timings.includes('later') || isLoadedOnDemand ? 'later' : 'load';
}

function timingWithin(
  node: AnyNode,
  child: AnyNode | undefined,
  parent: AnyNode | undefined,
  source: string,
): Timing {
  const branchOn = (test: AnyNode): Timing => {
    if (child === test) return 'load';
    const text = source.slice(test.start, Math.min(test.end, test.start + LONGEST_TEST));
    return ASKS_ABOUT_SETTING.test(text) ? 'guarded' : 'later';
  };
  switch (node.type) {
    case 'TryStatement':
      return node.handler && child !== node.finalizer ? 'guarded' : 'load';
    case 'IfStatement':
    case 'ConditionalExpression':
      return branchOn(node.test);
    case 'LogicalExpression':
      return branchOn(node.left);
    case 'SwitchStatement':
      return branchOn(node.discriminant);
    case 'PropertyDefinition':
    case 'AssignmentPattern':
      return 'later';
    default:
      return isFunction(node) && !isCalledAtOnce(node, parent) ? 'later' : 'load';
  }
}

function isFunction(node: AnyNode): node is AnyNode & FunctionNode {
  return node.type.includes('Function');
}

function isCalledAtOnce(node: AnyNode, parent: AnyNode | undefined): boolean {
  return parent?.type === 'CallExpression' && parent.callee === node;
}

/** `import('x').catch(...)`, `.then(ok, failed)`, or a callback of such a chain. */
function isCaught(path: readonly AnyNode[]): boolean {
  return path.some((node, index) => {
    if (node.type !== 'CallExpression' || node.callee !== path[index + 1]) return false;
    const method = node.callee.type === 'MemberExpression' ? node.callee.property : undefined;
    if (method?.type !== 'Identifier') return false;
    return method.name === 'catch' || (method.name === 'then' && node.arguments.length > 1);
  });
}

/** Whether a name is a parameter, as `require` is in each module of a bundle that brings its own loader. */
export function isParameter(name: string, path: readonly AnyNode[]): boolean {
  return path.some(
    (node) =>
      isFunction(node) && node.params.some((each) => each.type === 'Identifier' && each.name === name),
  );
}
