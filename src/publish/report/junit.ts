import XmlBuilder from 'fast-xml-builder';
import { groupBy } from '../../core/group.js';
import { releaseLabel } from '../../core/subject.js';
import {
  type CitedClaim,
  citedClaims,
  claimLabel,
  faultsOf,
  statusAndReason,
  tellingResult,
} from './claims.js';
import { headlineOf } from './headline.js';
import { type GateTest, gateTestsOf, notesOf } from './notes.js';
import { outputsOf } from './outputs.js';
import { plainLine, plainText } from './plain-text.js';
import type { ReportView } from './view.js';
import { type MemberReport, workspaceTitle } from './workspace.js';

interface TestCase {
  suite: string;
  name: string;
  ms: number;
  problem?: { element: 'failure' | 'skipped'; type: string; message: string; lines: string[] };
  output?: string[];
}

const builder = new XmlBuilder({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  format: true,
  suppressEmptyNode: true,
  suppressBooleanAttributes: false,
});

/** One suite a layer. Only a verified claim passes, and only what the user chose to accept is skipped. */
export function renderJunit(view: ReportView): string {
  return documentOf(`${releaseLabel(view.release)}: ${headlineOf(view).title}`, [
    { cases: casesOf(view), view },
  ]);
}

/** One suite for each layer of each member. */
export function renderWorkspaceJunit(members: readonly MemberReport[]): string {
  const parts = members.map(({ label, headline, view }) => {
    const cases = view ? casesOf(view) : [gateCase({ type: 'unmet', name: headline.summary })];
    return { cases: cases.map((each) => ({ ...each, suite: plainLine(`${label} ${each.suite}`) })), view };
  });
  return documentOf(workspaceTitle(members), parts);
}

function casesOf(view: ReportView): TestCase[] {
  return [...gateTestsOf(view).map(gateCase), ...citedClaims(view).map((claim) => caseOf(claim, view))];
}

function documentOf(title: string, parts: readonly { cases: TestCase[]; view?: ReportView }[]): string {
  const testsuite = parts.flatMap(({ cases, view }) => suitesOf(cases, view));
  const totals = totalsOf(parts.flatMap(({ cases }) => cases));
  const xml = builder.build({ testsuites: { '@name': plainLine(title), ...totals, testsuite } });
  return `<?xml version="1.0" encoding="UTF-8"?>\n${xml}`;
}

function suitesOf(cases: readonly TestCase[], view?: ReportView): object[] {
  const property =
    view && notesOf(view).map(([name, value]) => ({ '@name': name, '@value': plainLine(value) }));
  return [...groupBy(cases, ({ suite }) => suite)].map(([name, members], index) => ({
    '@name': name,
    ...totalsOf(members),
    '@timestamp': view?.evaluatedAt.slice(0, 19),
    ...(index === 0 && property && { properties: { property } }),
    testcase: members.map(elementOf),
  }));
}

function gateCase({ type, name, skipReason }: GateTest): TestCase {
  const element = skipReason === undefined ? 'failure' : 'skipped';
  return { suite: 'gate', name, ms: 0, problem: { element, type, message: skipReason ?? name, lines: [] } };
}

function caseOf(claim: CitedClaim, view: ReportView): TestCase {
  const told = tellingResult(claim)?.predicate;
  const verified = claim.status === 'verified';
  const waived = claim.status === 'waived';
  const streams = verified || !told ? [] : outputsOf(told, view);
  return {
    suite: claim.layer,
    name: claimLabel(claim),
    ms: claim.results.reduce((sum, { predicate }) => sum + predicate.observed_evidence.duration_ms, 0),
    problem: verified
      ? undefined
      : {
          element: waived ? 'skipped' : 'failure',
          type: claim.status,
          message: waived
            ? `waived: ${claim.waivers.map(({ reason }) => reason).join(' ')}`
            : statusAndReason(claim),
          lines: faultsOf(claim),
        },
    output: [
      ...(told ? [`Command: ${told.case_id_or_command.command}`] : []),
      ...claim.untested.map((boundary) => `Untested: ${boundary}`),
      ...streams.map(({ name, note, text = '' }) => `${name}${note ? ` (${note})` : ''}:\n${text}`),
    ],
  };
}

function elementOf({ suite, name, ms, problem, output }: TestCase): object {
  return {
    '@name': plainLine(name),
    '@classname': suite,
    '@time': seconds(ms),
    ...(problem && {
      [problem.element]: {
        '@message': plainLine(problem.message),
        ...(problem.element === 'failure' && { '@type': problem.type }),
        '#text': plainText(problem.lines.join('\n')),
      },
    }),
    ...(output && { 'system-out': plainText(output.join('\n')) }),
  };
}

function totalsOf(cases: readonly TestCase[]): object {
  const having = (element: string): number =>
    cases.filter(({ problem }) => problem?.element === element).length;
  return {
    '@tests': cases.length,
    '@failures': having('failure'),
    '@errors': 0,
    '@skipped': having('skipped'),
    '@time': seconds(cases.reduce((sum, { ms }) => sum + ms, 0)),
  };
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}
