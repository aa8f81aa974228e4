import { compilePattern, withinPatternLimit } from '../../../../checks/pattern.js';
import type { Finding } from '../../../../core/generated/types.js';
import type { Subject } from '../../../../core/subject.js';
import { yamlLibrary } from '../../../../core/yaml.js';
import type { Passage } from '../scan/passages.js';
import { finding } from '../wording.js';

/** Starting the clock costs more than searching a small file, so files are searched in batches of this size. */
const BATCH_CHARACTERS = 256 * 1024;

/** Searches for the user's patterns. A finding names a pattern by its number, since the pattern is private too. */
export class PrivatePatterns {
  readonly #patterns: RegExp[];
  readonly #findings = new Map<string, Finding>();
  #batch: Passage[] = [];
  #characters = 0;

  constructor(sources: readonly string[]) {
    this.#patterns = sources.map((source) => compilePattern(source, 'm'));
  }

  add(passage: Passage): void {
    if (this.#patterns.length === 0) return;
    this.#batch.push(passage.file.isLeftOut ? withoutPatternList(passage) : passage);
    this.#characters += passage.text.length;
    if (this.#characters >= BATCH_CHARACTERS) this.#searchBatch();
  }

  /** Searches what is left, and then the names and link targets. */
  finish(files: Subject['files']): Finding[] {
    this.#searchBatch();
    this.#search([...files], ([path, { link }], pattern, number) => {
      const matches = pattern.test(path) || (link !== undefined && pattern.test(link));
      return matches ? finding('private-pattern', 'error', { number, where: 'name' }, { path }) : undefined;
    });
    return [...this.#findings.values()];
  }

  #searchBatch(): void {
    this.#search(this.#batch, (passage, pattern, number) => {
      const offset = passage.text.search(pattern);
      if (offset === -1) return undefined;
      const place = { path: passage.file.path, line: passage.lineAt(offset) };
      return finding('private-pattern', 'error', { number, where: 'text' }, place);
    });
    this.#batch = [];
    this.#characters = 0;
  }

  #search<Item>(
    items: Item[],
    check: (item: Item, pattern: RegExp, number: number) => Finding | undefined,
  ): void {
    for (const [index, pattern] of this.#patterns.entries()) {
      const findings = withinPatternLimit(
        () => items.flatMap((item) => check(item, pattern, index + 1) ?? []),
        () => `pattern ${index + 1} of private_patterns`,
      );
      for (const fault of findings) {
        const key = `${fault.path} ${fault.message}`;
        if (!this.#findings.has(key)) this.#findings.set(key, fault);
      }
    }
  }
}

/** The config has to spell the patterns out, and a plain word matches itself. */
function withoutPatternList(passage: Passage): Passage {
  const { text } = passage;
  if (!text.includes('private_patterns')) return passage;
  const { isNode, parseDocument } = yamlLibrary();
  const list = parseDocument(text).getIn(['package', 'private_patterns'], true);
  const [start = 0, end = 0] = (isNode(list) ? list.range : undefined) ?? [];
  return { ...passage, text: text.slice(0, start) + ' '.repeat(end - start) + text.slice(end) };
}
