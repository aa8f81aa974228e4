import type { LayerStatus } from '../../../core/assessment.js';
import { count } from '../../../core/text.js';
import { type CitedClaim, tally } from '../claims.js';
import { headlineOf } from '../headline.js';
import { type Content, type Markup, markup } from '../markup.js';
import { describeSetting } from '../setting.js';
import type { ReportView } from '../view.js';
import { describeEmptyLayer, describeSource, describeTrust, LAYERS, READ_WITH_CARE } from '../wording.js';
import { bullets, facts, icon, mark, section, time } from './parts.js';

/** The first screen: the verdict, the subject and the signer. */
export function banner(view: ReportView, claims: readonly CitedClaim[]): Markup {
  const { tone, title, summary } = headlineOf(view);
  const { release, assessment } = view;
  return markup`<header class="banner ${tone}"><div class="page">
    <p class="masthead"><b>proofledger</b> <span>release evidence</span> <a href="#verify">Check it yourself</a></p>
    <h1><span class="verdict">${icon(tone)}${title}</span>
    <span class="release">${release.name} <span class="quiet">${release.version}</span></span></h1>
    <p class="summary">${summary}</p>
    ${assessment.unmet.length > 0 && bullets(assessment.unmet)}
    ${cautions(view)}
    ${identity(view, claims)}
    </div></header>`;
}

/** Links to what a reader should know of, which hundreds of cases would push far down the page. */
function cautions({ assessment, interrupted, withheld }: ReportView): Content {
  const open = new Set(assessment.claims.filter(({ status }) => status !== 'verified').map(({ id }) => id));
  const dimensions = new Set(assessment.claims.flatMap(({ dimension }) => dimension ?? []));
  const sections = [
    ['cases', 'case that needs attention', open.size, 'cases that need attention'],
    ['waivers', 'waiver', assessment.waivers.length],
    ['earlier-failures', 'earlier failure', assessment.history.length],
    ['interrupted', 'interrupted run', interrupted.length],
    ['withheld', 'withheld file', withheld.length],
    ['dimensions', 'dimension', dimensions.size],
  ] as const;
  const links = sections
    .filter(([, , amount]) => amount > 0)
    .map(([id, noun, amount, plural]) => markup`<a href="#${id}">${count(amount, noun, plural)}</a> `);
  return links.length > 0 && markup`<nav aria-label="Also on the record">${links}</nav>`;
}

function identity(view: ReportView, claims: readonly CitedClaim[]): Markup {
  const { release, ledger } = view;
  const commit = release.commit !== null && markup`, commit <code>${release.commit}</code>`;
  return facts([
    ['Subject', markup`<code>${release.digest}</code> <span class="quiet">git tree id</span>`],
    [
      'Source',
      markup`${describeSource(release.source)}${commit}${release.dirty && markup`, <b>with uncommitted changes</b>`}`,
    ],
    ['Signer', ledger ? markup`<code>${ledger.signer}</code>` : 'None: there is no intact ledger'],
    ['Trust', describeTrust(view)],
    ...describeSetting(view, claims),
    ['Evaluated', time(view.evaluatedAt)],
  ]);
}

export function layers(view: ReportView): Markup {
  return markup`<section id="layers"><h2 class="spoken">Layers</h2>
    ${view.assessment.layers.map((layer) => layerCard(layer, view))}</section>`;
}

function layerCard(layer: LayerStatus, { assessment }: ReportView): Markup {
  const { title, shows, limit } = LAYERS[layer.layer];
  const claims = assessment.claims.filter((claim) => claim.layer === layer.layer);
  return markup`<div class="card layer">
    <h3>${title} ${mark(layer.status)}</h3>
    <p class="tally">${tally(claims) || describeEmptyLayer(layer)}</p>
    <p><span class="label">${layer.status === 'verified' ? 'Shows' : 'Would show, if verified'}</span>${shows}</p>
    <p><span class="label">Does not show</span>${limit}</p>
    </div>`;
}

export function verification({ verifyCommand, ledger }: ReportView): Markup {
  const checkpoint = ledger && markup`${count(ledger.size, 'record')}, root <code>${ledger.root}</code>`;
  return section(
    'verify',
    'Check it yourself',
    markup`<p>${READ_WITH_CARE}</p>
    <div class="command"><code>${verifyCommand}</code><button type="button" id="copy" hidden>Copy</button></div>
    ${checkpoint && facts([['Checkpoint', checkpoint]])}`,
  );
}
