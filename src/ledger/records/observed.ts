import { labelOf, type StepOutcome } from '../../checks/evaluate.js';
import { sha256 } from '../../core/digest.js';
import type { Case, Finding, Step, StoredOutput } from '../../core/generated/types.js';
import { mapTexts } from '../../core/json.js';
import { type Output, outputOf } from '../../core/observation.js';
import { cutMiddle } from '../../core/text.js';
import type { Cleaner } from '../../core/redact/cleaner.js';

/** The most characters of one stream that are stored. A transcript or a lockfile is of use only whole. */
const STORED_STREAM = 128 * 1024;
const STORED_ATTACHMENT = 4 * 1024 * 1024;

/** The label of the evidence that holds a model's turns. */
export const TURNS = 'turns';

/** An output as a record describes it, with the text that goes to the evidence. */
export interface KeptOutput {
  stored: StoredOutput;
  text: string;
  isStream: boolean;
}

/** Each stream and attachment of a trial that is not empty: cleaned, then hashed, then cut. */
export function keptOutputs(testCase: Case, steps: readonly StepOutcome[], clean: Cleaner): KeptOutput[] {
  const kept = new Map<string, KeptOutput>();
  function keep(wanted: string, output: Output | undefined, isStream: boolean): void {
    if (!output || output.bytes === 0) return;
    const name = kept.has(wanted) ? `${wanted} ${kept.size + 1}` : wanted;
    const cleaned = clean(output.text);
    const text = cutMiddle(cleaned, isStream ? STORED_STREAM : STORED_ATTACHMENT);
    const bytes = output.overflow ? output.bytes : Buffer.byteLength(cleaned);
    const note = output.overflow ? `\n[... the whole output had ${bytes} bytes ...]\n` : '';
    const stored = { name, bytes, sha256: output.overflow ?? sha256(cleaned), cut: text !== cleaned };
    kept.set(name, { stored, text: text + note, isStream });
  }

  for (const [index, { observation }] of steps.entries()) {
    const step = testCase.steps[index] as Step;
    for (const stream of ['stdout', 'stderr', 'response'] as const) {
      keep(
        step.type === 'host' ? `${step.action} ${stream}` : labelOf(step, index, stream),
        observation[stream],
        true,
      );
    }
    for (const [label, text] of Object.entries(observation.attachments ?? {}))
      keep(label, outputOf(text), false);
    // Cleaned before it becomes JSON, whose escapes would hide a secret.
    if (observation.recording)
      keep(TURNS, outputOf(JSON.stringify(mapTexts(observation.recording, clean), null, 1)), false);
  }
  return [...kept.values()];
}

/** Errors first, since a record may have room for only some. */
export function keptFindings(findings: readonly Finding[], clean: Cleaner): Finding[] {
  return findings
    .map((finding) => ({
      ...finding,
      message: clean(finding.message),
      fix: clean(finding.fix),
      path: finding.path && clean(finding.path),
    }))
    .sort((a, b) => Number(a.severity !== 'error') - Number(b.severity !== 'error'));
}
