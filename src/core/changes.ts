import type { HarnessError } from './errors.js';
import type { Observation } from './observation.js';

/** What a change is about. A break's finding has the code `break-KIND`. */
export type ChangeKind =
  | 'entry'
  | 'export'
  | 'shape'
  | 'types'
  | 'example'
  | 'command'
  | 'engines'
  | 'peer'
  | 'install-script'
  | 'file'
  | 'mcp'
  | 'plugin';

/** Something that works on the previous release and fails on this one. */
export interface Break {
  kind: ChangeKind;
  /** A sentence with no full stop, such as "The export `glob` of goober is gone". It names no version. */
  what: string;
  /** The one line of a user's code that it breaks. */
  usage: string;
  /** What that line does now, such as the error that it throws. */
  detail?: string;
  /** The file of the release that it is about, which a waiver can name. */
  path?: string;
  /** The exported name that is lost. If the previous release marked it as internal, the break is a warning. */
  name?: string;
  /** Why users could not count on it, such as "it is a bundler's chunk". The break is then a warning. */
  doubt?: string;
}

/** How a release differs from the one before it. The version rules are applied later. */
export interface Changes {
  breaks: Break[];
  /** What is new, each as a phrase such as "the command `greet`". */
  added: string[];
  /** What could not be compared, as sentences. */
  untested: string[];
}

/**
 * What a host makes of two releases. `skipped` says why the previous one is of no use: a text if it is broken,
 * an error if it could not be set up. `failure` is what the host saw when this release did not install.
 */
export type Compared = Changes | { skipped: string | HarnessError } | { failure: Observation };

/** One thing that a release offers its users, for things that are either there or not. */
export interface Offer extends Omit<Break, 'what' | 'detail'> {
  /** A phrase that names it alike in every release, such as "the command `greet`". */
  what: string;
  /** The `what` of the offer that it belongs to. When that one comes or goes, its parts are not listed. */
  partOf?: string;
}

export function diffOffers(previous: readonly Offer[], current: readonly Offer[]): Changes {
  const onlyIn = (offers: readonly Offer[], others: readonly Offer[]): Offer[] => {
    const known = new Set(others.map(({ what }) => what));
    const own = new Map(offers.filter(({ what }) => !known.has(what)).map((offer) => [offer.what, offer]));
    return [...own.values()].filter(({ partOf }) => partOf === undefined || !own.has(partOf));
  };
  return {
    breaks: onlyIn(previous, current).map(({ what, ...offer }) => ({
      ...offer,
      what: `${what.charAt(0).toUpperCase()}${what.slice(1)} is gone`,
    })),
    added: onlyIn(current, previous).map(({ what }) => what),
    untested: [],
  };
}

export function joinChanges(...parts: readonly Partial<Changes>[]): Changes {
  return {
    breaks: parts.flatMap(({ breaks = [] }) => breaks),
    added: parts.flatMap(({ added = [] }) => added),
    untested: parts.flatMap(({ untested = [] }) => untested),
  };
}
