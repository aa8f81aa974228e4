import { stringify } from 'yaml';
import { type CitedClaim, citedClaims, claimLabel, faultsOf, statusAndReason } from './claims.js';
import { gateTestsOf, notesOf } from './notes.js';
import { plainLine } from './plain-text.js';
import type { ReportView } from './view.js';
import type { MemberReport } from './workspace.js';

interface Point {
  ok: boolean;
  name: string;
  /** Why this point is not ok and yet does not fail the stream. */
  todo?: string;
  diagnostics?: Record<string, string | string[]>;
}

/** Version 13, which every parser takes. Only a verified claim is `ok`, and nothing is skipped. */
export function renderTap(view: ReportView): string {
  return streamOf(pointsOf(view), notesOf(view));
}

/** One stream, in which each name starts with its member's. */
export function renderWorkspaceTap(members: readonly MemberReport[]): string {
  const points = members.flatMap(({ label, headline, view }) =>
    (view ? pointsOf(view) : [{ ok: false, name: headline.summary }]).map((point) => ({
      ...point,
      name: `${label} ${point.name}`,
    })),
  );
  const notes = members.flatMap(({ label, view }) =>
    (view ? notesOf(view) : []).map(([name, value]) => [plainLine(`${label} ${name}`), value] as const),
  );
  return streamOf(points, notes);
}

function pointsOf(view: ReportView): Point[] {
  return [
    ...gateTestsOf(view).map(({ name, skipReason }) => ({ ok: false, name, todo: skipReason })),
    ...citedClaims(view).map(pointOf),
  ];
}

function streamOf(points: readonly Point[], notes: readonly (readonly [string, string])[]): string {
  const lines = [
    'TAP version 13',
    `1..${points.length}`,
    ...notes.map(([name, value]) => `# ${name}: ${plainLine(value)}`),
    ...points.flatMap((point, index) => linesOf(point, index + 1)),
  ];
  return `${lines.join('\n')}\n`;
}

function pointOf(claim: CitedClaim): Point {
  const reasons = claim.waivers.map(({ reason }) => reason).join(' ');
  const faults = claim.status === 'verified' ? [] : faultsOf(claim);
  return {
    ok: claim.status === 'verified',
    name: claimLabel(claim),
    todo: claim.status === 'waived' ? `waived: ${reasons}` : undefined,
    diagnostics: {
      status: claim.status,
      message: statusAndReason(claim),
      layer: claim.layer,
      ...(faults.length > 0 && { faults }),
      untested: claim.untested,
    },
  };
}

function linesOf({ ok, name, todo, diagnostics }: Point, number: number): string[] {
  const directive = todo === undefined ? '' : ` # TODO ${escape(todo)}`;
  const line = `${ok ? 'ok' : 'not ok'} ${number} - ${escape(name)}${directive}`;
  if (!diagnostics) return [line];
  // One quoted line for each value: the subset of YAML that Perl's harness reads too.
  const yaml = stringify(
    diagnostics,
    (_, value: unknown) => (typeof value === 'string' ? plainLine(value) : value),
    {
      defaultKeyType: 'PLAIN',
      defaultStringType: 'QUOTE_DOUBLE',
      lineWidth: 0,
    },
  );
  return [line, ...`---\n${yaml}...`.split('\n').map((text) => `  ${text}`)];
}

/** A bare `#` would start a directive, and a final `{` a subtest. */
function escape(text: string): string {
  return plainLine(text).replaceAll(/[\\#]/g, '\\$&').replace(/\{$/, '{.');
}
