import {
  hasContent,
  type Heading,
  headingsWith,
  normalize,
  visibleHeadings,
  withoutFrontmatter,
} from './document.js';
import { type CheckResult, refuseUnknownOptions, resultOf, type Violation } from './violation.js';

export interface ThreeSegmentOptions {
  /** Text that the opening section's heading contains. Default `Summary`. */
  openingHeading?: string;
  /** In UTF-8, without the heading. */
  maxOpeningBytes?: number;
  /** The share of the text that may come before the opening heading. Default 0.3. */
  openingMustAppearWithin?: number;
  /** Text that the closing section's heading contains. Default `Confidence`. */
  closingHeading?: string;
  maxClosingBytes?: number;
  /** The share of the text that must come before the closing heading. Default 0.7. */
  closingMustAppearAfter?: number;
}

type Segment = 'opening' | 'closing';

export type ThreeSegmentKind =
  | `${Segment}_${'missing' | 'duplicated' | 'too_long'}`
  | 'opening_too_late'
  | 'closing_too_early'
  | 'body_missing';

type Fault = Violation<ThreeSegmentKind>;

interface Outline {
  text: string;
  headings: readonly Heading[];
}

export const DEFAULT_HEADINGS = { opening: 'Summary', closing: 'Confidence' } as const;
const OPTIONS = [
  'openingHeading',
  'maxOpeningBytes',
  'openingMustAppearWithin',
  'closingHeading',
  'maxClosingBytes',
  'closingMustAppearAfter',
];
/** Up to this many characters, a title or one closing sentence is a large share, so order decides instead. */
const SHORT_TEXT = 500;

/** Checks that a Markdown text is a summary, then a body, then its confidence and limits. */
export function checkThreeSegmentContract(
  text: string,
  options: ThreeSegmentOptions = {},
): CheckResult<ThreeSegmentKind> {
  refuseUnknownOptions(options, OPTIONS);
  const { openingHeading = DEFAULT_HEADINGS.opening, closingHeading = DEFAULT_HEADINGS.closing } = options;
  const plain = withoutFrontmatter(normalize(text));
  const outline = { text: plain, headings: visibleHeadings(plain) };
  const { openings, closings } = assignHeadings(
    headingsWith(outline.headings, openingHeading),
    headingsWith(outline.headings, closingHeading),
  );
  const [opening] = openings;
  const [closing] = closings;
  return resultOf([
    ...segmentFaults(outline, 'opening', openingHeading, openings, options.maxOpeningBytes),
    ...(opening ? lateOpening(outline, opening, options.openingMustAppearWithin ?? 0.3) : []),
    ...(opening && closing && opening.start < closing.start ? missingBody(outline, opening, closing) : []),
    ...segmentFaults(outline, 'closing', closingHeading, closings, options.maxClosingBytes),
    ...(closing ? earlyClosing(outline, closing, opening, options.closingMustAppearAfter ?? 0.7) : []),
  ]);
}

/** A heading that contains both wanted texts serves one segment: the one that has no other. */
function assignHeadings(
  openings: Heading[],
  closings: Heading[],
): Record<'openings' | 'closings', Heading[]> {
  const closers = new Set(closings);
  const opening = openings.find((heading) => !closers.has(heading)) ?? openings[0];
  const left = closings.filter((heading) => heading !== opening);
  const openers = new Set(openings);
  const closing = left.find((heading) => !openers.has(heading)) ?? left.at(-1);
  return { openings: openings.filter((heading) => heading !== closing), closings: left };
}

function segmentFaults(
  outline: Outline,
  segment: Segment,
  wanted: string,
  found: Heading[],
  maxBytes = Infinity,
): Fault[] {
  const [heading, again] = found;
  if (!heading)
    return [{ kind: `${segment}_missing`, message: `no ${segment} heading contains "${wanted}"` }];
  const faults: Fault[] = [];
  if (again) {
    const message = `${found.length} headings contain "${wanted}"; there must be one`;
    faults.push({ kind: `${segment}_duplicated`, message, line: again.line });
  }
  const end = sectionEnd(outline, heading);
  const bytes = Buffer.byteLength(outline.text.slice(heading.end, end).trim());
  if (bytes > maxBytes) {
    const message = `the ${segment} section has ${bytes} bytes; the limit is ${maxBytes}`;
    faults.push({ kind: `${segment}_too_long`, message, line: heading.line });
  }
  if (!hasContent(outline.text, outline.headings, heading.end, end)) {
    faults.push({ kind: 'body_missing', message: `the ${segment} section is empty`, line: heading.line });
  }
  return faults;
}

function lateOpening({ text, headings }: Outline, { start, line }: Heading, within: number): Fault[] {
  const share = start / text.length;
  if (share <= within || (text.length <= SHORT_TEXT && !hasContent(text, headings, 0, start))) return [];
  const message = `the opening heading comes after ${percent(share)} of the text; it must be within the first ${percent(within)}`;
  return [{ kind: 'opening_too_late', message, line }];
}

function earlyClosing(
  outline: Outline,
  closing: Heading,
  opening: Heading | undefined,
  after: number,
): Fault[] {
  const { start, line } = closing;
  const kind = 'closing_too_early';
  if (opening && start < opening.start)
    return [{ kind, message: 'the closing section comes before the opening', line }];
  const { length } = outline.text;
  const share = start / length;
  if (share >= after || (length <= SHORT_TEXT && sectionEnd(outline, closing) === length)) return [];
  const message = `the closing heading comes after ${percent(share)} of the text; it must come after ${percent(after)}`;
  return [{ kind, message, line }];
}

function missingBody(outline: Outline, opening: Heading, closing: Heading): Fault[] {
  const { text, headings } = outline;
  const end = sectionEnd(outline, opening);
  // Where the opening is the title, and so holds all the rest, the body starts at its first subsection.
  const start = end > closing.start ? (headings[headings.indexOf(opening) + 1]?.start ?? end) : end;
  if (hasContent(text, headings, start, closing.start)) return [];
  const message = 'no section with any text lies between the opening and the closing';
  return [{ kind: 'body_missing', message, line: closing.line }];
}

function sectionEnd({ text, headings }: Outline, heading: Heading): number {
  return (
    headings.find(({ start, level }) => start > heading.start && level <= heading.level)?.start ?? text.length
  );
}

function percent(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
