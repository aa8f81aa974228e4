import type { RunAnswer } from '../../answers/release.js';
import type { Layer } from '../../../core/generated/types.js';
import { groupBy } from '../../../core/group.js';
import { listSome } from '../../../core/text.js';
import { plainLine } from '../plain-text.js';
import type { Style } from './style.js';

const MOST_LINES = 24;

const EMPTY_LAYER: Partial<Record<Layer, string>> = {
  host: 'Installing it: no host fits this release. Define one under `hosts` in proof.yaml.',
  behavior: 'Behavior: there are no cases. `proofledger init` writes a first pair.',
};

export function renderUntested(answer: RunAnswer, style: Style): string[] {
  const lines = untestedLines(answer, style);
  const rest = lines.length - MOST_LINES;
  const more =
    rest > 0 ? [style.dim(`and ${rest} more, which \`proofledger report --format md\` lists`)] : [];
  return [...lines.slice(0, MOST_LINES).map((line) => `- ${line}`), ...more].map((line) => `  ${line}`);
}

/** What a run did not test: whole layers and skipped cases, then each `untested` note once, the user's own first. */
export function untestedLines(
  { records, skipped, empty_layers, other_hosts }: RunAnswer,
  style: Style,
): string[] {
  const [first] = records;
  const { os, arch } = first?.environment_and_permissions ?? {};
  const nodes = [...new Set(records.map(({ host_and_version }) => host_and_version.node))].sort();
  const boundaries = records
    .toSorted((a, b) => Number(a.layer !== 'behavior') - Number(b.layer !== 'behavior'))
    .flatMap(({ case_id_or_command: { id }, untested_boundary }) =>
      untested_boundary.map((text) => ({ id, text })),
    );
  return [
    ...empty_layers.flatMap((layer) => EMPTY_LAYER[layer] ?? []),
    ...[...groupBy(skipped, ({ reason }) => reason)].map(([reason, own]) =>
      plainLine(`${listSome([...new Set(own.map(({ id }) => id))], 8)}: unverified, since ${reason}.`),
    ),
    ...(first ? [`Any system but ${os} ${arch}, and any Node but ${nodes.join(', ')}.`] : []),
    ...(other_hosts ? [`Other hosts that fit: ${other_hosts.join(', ')}. \`--host all\` adds them.`] : []),
    ...boundaryLines(boundaries, style),
  ];
}

/** Each `untested` note once, with the cases that state it. Those that many share come first. */
export function boundaryLines(boundaries: readonly { id: string; text: string }[], style: Style): string[] {
  return [...groupBy(boundaries, ({ text }) => text)]
    .map(([text, own]) => ({ text, ids: [...new Set(own.map(({ id }) => id))] }))
    .sort((a, b) => Number(a.ids.length < 3) - Number(b.ids.length < 3))
    .map(({ text, ids }) => `${plainLine(text)} ${style.dim(plainLine(`(${listSome(ids, 2)})`))}`);
}
