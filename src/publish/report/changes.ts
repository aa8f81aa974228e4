// The section "What changed", as every format has it.
import inc from 'semver/functions/inc.js';
import { type Assessment, type Attested, claimKeyOf } from '../../core/assessment.js';
import type { Comparison, PreviousChoice, Release, Result } from '../../core/generated/types.js';
import { releaseLabel } from '../../core/subject.js';
import type { WhatChanged } from '../answers/release.js';

export const TOLD_NONE = 'previous is set to none';

const BIGGEST_FIRST = ['major', 'minor', 'patch'] as const;

/** The trusted results that the claims rest on, oldest first. */
export function resultsThatCount({ claims }: Assessment, results: readonly Attested<Result>[]): Result[] {
  const cited = new Set(claims.flatMap(({ records }) => records));
  return results.filter(({ id, trusted }) => trusted && cited.has(id)).map(({ predicate }) => predicate);
}

/** The previous release that the results name, and then the one before it, if one of them needed that. */
export function releasesCompared(results: readonly Result[]): Release[] {
  return (['previous', 'earlier'] as const).flatMap(
    (which) => results.findLast(({ comparison }) => comparison?.[which])?.comparison?.[which] ?? [],
  );
}

/** Of each claim's results it takes the latest that compared something. */
export function whatChanged(choice: PreviousChoice, results: readonly Result[]): WhatChanged {
  const all = results.filter(({ comparison }) => comparison !== undefined);
  const hasCompared = ({ comparison }: Result): boolean => comparison?.skipped === undefined;
  const latest = new Map([...all, ...all.filter(hasCompared)].map((result) => [claimKeyOf(result), result]));
  const comparisons = [...latest.values()].map(({ comparison }) => comparison as Comparison);
  const joined = (list: 'breaks' | 'doubtful' | 'added'): string[] => [
    ...new Set(comparisons.flatMap((each) => each[list])),
  ];
  const lists = { breaks: joined('breaks'), doubtful: joined('doubtful'), added: joined('added') };

  const previous = comparisons[0]?.previous;
  const needs = BIGGEST_FIRST.find((bump) => comparisons.some((each) => each.needs === bump)) ?? null;
  if (previous === undefined) {
    const reason = choice.reason ?? 'the cases that compare have no result';
    return {
      previous: null,
      summary: `Nothing was compared with a previous release: ${reason}.`,
      needs,
      ...lists,
    };
  }
  const label = releaseLabel(previous);
  const next = needs && inc(previous.version ?? '', needs);
  const skips = [...latest.values()].filter((result) => !hasCompared(result));
  const sentences = [
    `Compared with ${label}.`,
    ...skips.map(
      ({ host_and_version: { name }, comparison }) =>
        `On ${name} nothing was compared: ${comparison?.skipped}.`,
    ),
    skips.length === 0 && Object.values(lists).flat().length === 0 && 'Nothing was seen to be lost or added.',
    choice.bumped_to === undefined &&
      `The version has not been bumped yet. These changes need a new ${needs} version${next ? `, ${next}` : ''}.`,
  ];
  return { previous, summary: sentences.filter(Boolean).join(' '), needs, ...lists };
}

/** The lists that are not empty, each under its heading. */
export function changeLists(changes?: WhatChanged): [string, string[]][] {
  const { breaks = [], doubtful = [], added = [] } = changes ?? {};
  const lists: [string, string[]][] = [
    ['Breaking changes', breaks],
    ['Changes that may break some users', doubtful],
    ['Added', added],
  ];
  return lists.filter(([, lines]) => lines.length > 0);
}

/** A line of those lists, with the names that it has in backticks set apart as code. The spaces around them stay as they are. */
export function piecesOf<Piece>(
  line: string,
  asText: (text: string) => Piece,
  asCode: (name: string) => Piece,
): (Piece | string)[] {
  return line.split(/( ?)`([^`]+)`( ?)/).map((piece, index) => {
    if (index % 2 === 1) return piece;
    return index % 4 === 0 ? asText(piece) : asCode(piece);
  });
}
