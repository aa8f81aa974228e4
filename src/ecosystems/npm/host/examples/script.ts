import type { AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import type { Example } from './example.js';

type Edit = [start: number, end: number, text: string];

/**
 * An example as a CommonJS file that exports one async function, so that a block may mix `import`, `require` and
 * `await`. The code starts on line 2 and keeps its columns, so a stack trace leads back to the README.
 */
export function scriptOf({ code, program, imports }: Example): string {
  const edits = program.body.flatMap(topLevelEdits);
  full(program, (node) => {
    if (node.type === 'MetaProperty' && node.meta.name === 'import')
      edits.push([node.start, node.end, '$meta']);
  });

  let body = code.slice(0, program.end).replace(/^#!/, '//');
  for (const [start, end, text] of edits) {
    const blank = body.slice(start, end).replaceAll(/[^\n]/g, ' ');
    body = body.slice(0, start) + text + blank.slice(text.length) + body.slice(end);
  }
  const bindings = imports.map(({ local }, index) => (local ? `var ${local} = $imports[${index}];` : ''));
  const header = 'module.exports = (require, module, exports, __dirname, __filename, $meta, $imports) =>';
  return `${header} (async () => { ${bindings.join('')}\n${body}\n})();\n`;
}

/** Imports are made beforehand, `export` means nothing here, and only `var` may declare a name twice. */
function topLevelEdits(statement: AnyNode): Edit[] {
  const { start, end } = statement;
  if (statement.type === 'VariableDeclaration')
    return /^(let|const)$/.test(statement.kind) ? [[start, start + statement.kind.length, 'var']] : [];
  if (!/^(Import|Export)\w*Declaration$/.test(statement.type)) return [];
  const declaration = 'declaration' in statement ? statement.declaration : undefined;
  if (!declaration) return [[start, end, ';']];
  const isNamed = declaration.type === 'VariableDeclaration' || ('id' in declaration && declaration.id);
  return [[start, declaration.start, isNamed ? ';' : ';0,'], ...topLevelEdits(declaration)];
}
