import { LIMITS } from '../../../../core/limits.js';
import { type FileTree, MARKDOWN_FILE } from '../../../../core/subject.js';
import { decodeText } from '../../../../core/read-text.js';
import { below, namesIn, readShipped } from '../../../../subject/locate.js';
import { type Page, parsePage } from './markdown.js';

const MARK = /[\n|*_[<>`&\\]|(?:[-+]|\d[.)]) /g;

/** A subject's Markdown files, each parsed once. */
export class Pages {
  readonly #tree: FileTree;
  readonly #parsed = new Map<string, Page | undefined>();
  #byLowerCase: Map<string, string> | undefined;

  constructor(tree: FileTree) {
    this.#tree = tree;
  }

  /** Undefined when the file is no Markdown, or too large to read. */
  at(path: string): Page | undefined {
    if (!this.#parsed.has(path)) {
      const bytes = MARKDOWN_FILE.test(path) ? readShipped(this.#tree, path) : undefined;
      const text = bytes && decodeText(bytes);
      this.#parsed.set(path, text === undefined || isTooBusy(text) ? undefined : parsePage(text));
    }
    return this.#parsed.get(path);
  }

  /** The page that is shown for a folder. */
  readmeOf(folder: string): Page | undefined {
    const name = namesIn(this.#tree, folder).find((candidate) => /^readme\.md$/i.test(candidate));
    return name === undefined ? undefined : this.at(below(folder, name));
  }

  /** The file that a path would name on a disk that ignores letter case. */
  inOtherCase(path: string): string | undefined {
    this.#byLowerCase ??= new Map([...this.#tree.files.keys()].map((file) => [file.toLowerCase(), file]));
    const shipped = this.#byLowerCase.get(path.toLowerCase());
    return shipped === path ? undefined : shipped;
  }
}

/** The parser takes memory for each node, and a small file can hold very many. */
function isTooBusy(text: string): boolean {
  return text.length > LIMITS.markdownMarks && (text.match(MARK)?.length ?? 0) > LIMITS.markdownMarks;
}
