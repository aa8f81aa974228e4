import type { FileTree } from '../../core/subject.js';
import { readShipped } from '../../subject/locate.js';

const INTERNAL_NAME =
  /^(?:_.|\$\$|ɵ|(?:unstable|experimental|internal)s?(?:$|[_A-Z])|[pP]rivate(?:$|_)|(?:UNSAFE|UNSTABLE|EXPERIMENTAL|INTERNALS?)(?:$|_))|_(?:internals?|INTERNALS?|unstable|UNSTABLE)$|DO_NOT_USE/;
const DOC_COMMENT = /\/\*\*[^]*?\*\//g;
const INTERNAL_TAG = /@(?:internal|private|experimental|unstable|alpha|beta|api private)\b/;
const DECLARED_NAME =
  /^\s*(?:(?:export|declare|default|abstract|async|static|function\*?|const|let|var|class|interface|type|enum|namespace)\s+)*(?:[\w$]+\.)*([\w$]+)/;

/** Whether a release told its users not to count on a name: by the name itself, or by a tag in its doc comment. */
export function internalNamesOf(tree: FileTree): (name: string) => boolean {
  let tagged: Set<string> | undefined;
  return (name) => INTERNAL_NAME.test(name) || (tagged ??= taggedNames(tree)).has(name);
}

/** A name that is also documented with no such tag is left out, since the tag may be that of a namesake. */
function taggedNames(tree: FileTree): Set<string> {
  const [tagged, documented] = [new Set<string>(), new Set<string>()];
  for (const path of tree.files.keys()) {
    const text = /\.[cm]?[jt]s$/.test(path) ? (readShipped(tree, path)?.toString() ?? '') : '';
    for (const { 0: comment, index } of text.matchAll(DOC_COMMENT)) {
      const after = text.slice(index + comment.length, index + comment.length + 200);
      const name = DECLARED_NAME.exec(after)?.[1];
      if (name === undefined) continue;
      if (INTERNAL_TAG.test(comment)) tagged.add(name);
      else if (/^\s*export /.test(after)) documented.add(name);
    }
  }
  return new Set([...tagged].filter((name) => !documented.has(name)));
}
