import { statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, resolve } from 'node:path';
import { REPORT_FORMATS, type ReportAnswer, type ReportFormat } from '../../publish/answers/report.js';
import { ProofError } from '../../core/errors.js';
import { findCheckout, slashedPath } from '../../core/folders.js';
import { listOf } from '../../core/option-checks.js';
import type { ReportOptions } from '../report.js';
import { isPublicSource } from '../../core/subject.js';
import { commandLine } from '../../core/process/shell.js';
import { renderAnnotations } from '../../publish/report/annotations.js';
import { headlineOf } from '../../publish/report/headline.js';
import { renderHtml } from '../../publish/report/html/page.js';
import { renderJunit } from '../../publish/report/junit.js';
import { renderMarkdown } from '../../publish/report/markdown.js';
import { renderTap } from '../../publish/report/tap.js';
import type { ReportView } from '../../publish/report/view.js';
import { ARCHIVE_ENDING, withoutCredentials } from '../../subject/spec.js';
import { type AssessedRelease, withAssessedRelease } from './assess-release.js';
import { reportViewOf, sealOf } from './report-view.js';

/** `folder` leads from the repository's root to the project. */
const RENDERERS: Readonly<Record<ReportFormat, (view: ReportView, folder: string) => string>> = {
  md: renderMarkdown,
  html: renderHtml,
  junit: renderJunit,
  tap: renderTap,
  github: renderAnnotations,
};

const BY_ENDING: readonly [RegExp, ReportFormat][] = [
  [/\.html?$/i, 'html'],
  [/\.xml$/i, 'junit'],
  [/\.tap$/i, 'tap'],
];

export interface Viewed {
  view: ReportView;
  folder: string;
}

export function outputOf(options: ReportOptions): Pick<ReportAnswer, 'format' | 'out'> {
  return {
    format: formatOf(options),
    out: options.out === undefined ? null : targetOf(options.out, options.cwd),
  };
}

export function viewOf(options: ReportOptions): Promise<Viewed> {
  return withAssessedRelease(options, async (assessed) => {
    const { dir } = assessed.project;
    const view = await reportViewOf(assessed, gateCommand(assessed, options));
    return { view, folder: slashedPath(findCheckout(dir) ?? dir, dir) };
  });
}

export function withText({ view, folder }: Viewed, format: ReportFormat, out: string | null): ReportAnswer {
  return {
    subject: view.release,
    format,
    verdict: headlineOf(view).title,
    out,
    text: RENDERERS[format](view, folder),
  };
}

export async function saveReport(out: string | null, text: string): Promise<void> {
  if (out === null) return;
  await mkdir(dirname(out), { recursive: true });
  await writeFile(out, text);
}

function formatOf({ format, out = '' }: ReportOptions): ReportFormat {
  if (format === undefined) return BY_ENDING.find(([ending]) => ending.test(out))?.[1] ?? 'md';
  if (REPORT_FORMATS.includes(format)) return format;
  throw new ProofError(
    'usage',
    `there is no format named ${format}`,
    `The formats are ${REPORT_FORMATS.join(', ')}.`,
  );
}

function targetOf(out: string, cwd = '.'): string {
  const path = resolve(cwd, out);
  const isFolder = /[\\/]$/.test(out) || statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !ARCHIVE_ENDING.test(out)) return path;
  throw new ProofError(
    'usage',
    `--out ${out} is ${isFolder ? 'a folder' : 'named as an archive'}`,
    'Name the file itself, such as --out report.html. `proofledger export` writes a folder or an archive.',
  );
}

/** The `gate` command that a report offers its reader. It names no path of this machine. */
function gateCommand(
  { subject, records, project: { batch } }: AssessedRelease,
  { subject: spec = '.', host, with: companions, previous, advisory }: ReportOptions,
): string {
  const { source } = subject.release;
  const archive = ARCHIVE_ENDING.test(spec) ? [basename(batch ? dirname(spec) : spec)] : [];
  const named = [
    ...(isPublicSource(source) ? [source] : archive),
    ...(batch ? ['--workspace', subject.release.name] : []),
  ];
  const signer = sealOf(records.reading)?.signer;
  const trust = advisory ? ['--advisory'] : signer ? ['--trust', signer] : [];
  return commandLine([
    'proofledger',
    'gate',
    ...named,
    ...(listOf(host) ?? []).flatMap((name) => ['--host', name]),
    ...(listOf(companions) ?? []).flatMap((name) => [
      '--with',
      isAbsolute(name) ? basename(name) : withoutCredentials(name),
    ]),
    ...(previous === undefined
      ? []
      : ['--previous', isAbsolute(previous) ? basename(previous) : withoutCredentials(previous)]),
    ...trust,
  ]);
}
