import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRODUCT_ROOT } from '../../../core/product.js';
import { releaseLabel } from '../../../core/subject.js';
import { decodeText } from '../../../core/read-text.js';
import { citedClaims } from '../claims.js';
import { headlineOf } from '../headline.js';
import { type Markup, markup } from '../markup.js';
import type { ReportView } from '../view.js';
import { matrix } from './matrix.js';
import { banner, layers, verification } from './overview.js';
import { ICONS } from './parts.js';
import {
  changes,
  dimensions,
  earlierFailures,
  interruptions,
  policy,
  waivers,
  withheld,
} from './sections.js';

const STYLE = asset('report.css');
const SCRIPT = asset('report.js');

/** Nothing may load, and only our own style and script may apply. */
const SECURITY_POLICY: Markup = {
  source: `default-src 'none'; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}; img-src data:; base-uri 'none'; form-action 'none'`,
};

/** One file that stands alone. The script only adds filters: everything can be read without it. */
export function renderHtml(view: ReportView): string {
  const { banner: top, sections } = contentOf(view);
  return pageOf(
    `${headlineOf(view).title}: ${releaseLabel(view.release)}`,
    markup`${top}
    <main class="page">
    ${sections}
    </main>
    <script>${SCRIPT}</script>`,
  );
}

export function contentOf(view: ReportView): { banner: Markup; sections: Markup } {
  const claims = citedClaims(view);
  return {
    banner: banner(view, claims),
    sections: markup`${layers(view)}
    ${changes(view)}
    ${matrix(view, claims)}
    ${dimensions(view, claims)}
    ${waivers(view)}
    ${earlierFailures(view)}
    ${interruptions(view)}
    ${withheld(view)}
    ${policy(view)}
    ${verification(view)}`,
  };
}

export function pageOf(title: string, body: Markup): string {
  return markup`<!doctype html>
    <html lang="en">
    <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${SECURITY_POLICY}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta name="color-scheme" content="light dark">
    <title>${title}</title>
    <link rel="icon" href="data:,">
    <style>${STYLE}</style>
    </head>
    <body>
    ${ICONS}
    ${body}
    </body>
    </html>\n`.source;
}

/** A browser hashes the text with LF line endings, whatever a checkout made of them. */
function asset(name: string): Markup {
  return { source: decodeText(readFileSync(join(PRODUCT_ROOT, 'assets', name))) };
}

function hashOf({ source }: Markup): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
