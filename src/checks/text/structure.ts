import { lineAt } from '../../core/text.js';
import { type Heading, headingsWith, normalize, visibleHeadings, withoutFrontmatter } from './document.js';
import { type CheckResult, refuseUnknownOptions, resultOf, type Violation } from './violation.js';

export interface StructureOptions {
  /** Each needs a heading of its own that contains it, at any level and in any order. */
  requiredSections?: readonly string[];
  requiredPhrases?: readonly string[];
  forbiddenPhrases?: readonly string[];
  /** In UTF-8. */
  maxBytes?: number;
}

export type StructureKind = 'missing_section' | 'missing_phrase' | 'forbidden_phrase' | 'too_long';

const OPTIONS = ['requiredSections', 'requiredPhrases', 'forbiddenPhrases', 'maxBytes'];

/** Checks that a Markdown text has the wanted sections and phrases, none of the forbidden ones, and is short enough. */
export function checkStructure(text: string, options: StructureOptions = {}): CheckResult<StructureKind> {
  refuseUnknownOptions(options, OPTIONS);
  const { requiredSections = [], requiredPhrases = [], forbiddenPhrases = [], maxBytes } = options;
  const plain = normalize(text);
  return resultOf([
    ...missingSections(plain, requiredSections),
    ...requiredPhrases.flatMap((phrase) => missingPhrase(plain, phrase)),
    ...forbiddenPhrases.flatMap((phrase) => forbiddenPhrase(plain, phrase)),
    ...(maxBytes === undefined ? [] : tooLong(plain, maxBytes)),
  ]);
}

function missingSections(text: string, sections: readonly string[]): Violation<StructureKind>[] {
  if (sections.length === 0) return [];
  const headings = visibleHeadings(withoutFrontmatter(text));
  const candidates = sections.map((section) => headingsWith(headings, section));
  const holders = new Map<Heading, number>();
  // A section that took a heading gives it up when it can move to another, so the options' order does not matter.
  const place = (section: number, tried: Set<Heading>): boolean =>
    (candidates[section] ?? []).some((heading) => {
      if (tried.has(heading)) return false;
      const holder = holders.get(heading);
      if (holder !== undefined && !place(holder, tried.add(heading))) return false;
      holders.set(heading, section);
      return true;
    });
  return sections.flatMap((section, index) => {
    if (place(index, new Set())) return [];
    const [taken] = candidates[index] ?? [];
    const kind = 'missing_section';
    return taken
      ? { kind, message: `"${section}" shares its heading with another required section`, line: taken.line }
      : { kind, message: `no heading contains "${section}"` };
  });
}

function missingPhrase(text: string, phrase: string): Violation<StructureKind>[] {
  return text.includes(normalize(phrase))
    ? []
    : [{ kind: 'missing_phrase', message: `"${phrase}" does not appear` }];
}

function forbiddenPhrase(text: string, phrase: string): Violation<StructureKind>[] {
  const offset = text.indexOf(normalize(phrase));
  if (offset === -1) return [];
  const line = lineAt(text, offset);
  return [{ kind: 'forbidden_phrase', message: `the forbidden phrase "${phrase}" appears`, line }];
}

function tooLong(text: string, maxBytes: number): Violation<StructureKind>[] {
  const bytes = Buffer.byteLength(text);
  return bytes <= maxBytes
    ? []
    : [{ kind: 'too_long', message: `the text has ${bytes} bytes; the limit is ${maxBytes}` }];
}
