/** A Markdown file, cut into its YAML frontmatter and the rest. */
export interface CutDocument {
  /** Undefined when there is no complete block. It starts on line 2. */
  yaml?: string;
  body: string;
  /** The number of the body's first line. */
  bodyLine: number;
  fault?: 'absent' | 'unclosed' | 'padded-fence' | 'late-fence';
}

const FENCE = /^---[ \t]*$/;

/** Takes text whose lines end in LF. It cuts what the most lenient host would, and says what a strict one refuses. */
export function cutFrontmatter(text: string): CutDocument {
  const lines = text.split('\n');
  const first = lines.findIndex((line) => line.trim() !== '');
  const opening = lines[first] ?? '';
  if (!FENCE.test(opening.trimStart())) return { body: text, bodyLine: 1, fault: 'absent' };
  if (first > 0 || !FENCE.test(opening)) return { body: text, bodyLine: 1, fault: 'late-fence' };
  const closing = lines.findIndex((line, index) => index > 0 && FENCE.test(line));
  if (closing === -1) return { body: text, bodyLine: 1, fault: 'unclosed' };
  return {
    yaml: lines.slice(1, closing).join('\n'),
    body: lines.slice(closing + 1).join('\n'),
    bodyLine: closing + 2,
    ...(opening === '---' ? {} : { fault: 'padded-fence' }),
  };
}
