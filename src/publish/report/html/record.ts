import type { SignedResult, Status } from '../../../core/assessment.js';
import { shortDigest } from '../../../core/digest.js';
import { formatDuration } from '../../../core/duration.js';
import type { Check, Finding, Observed, Result } from '../../../core/generated/types.js';
import { count } from '../../../core/text.js';
import { runtimeOf } from '../claims.js';
import { type Content, type Markup, markup } from '../markup.js';
import { outputsOf, type ShownOutput } from '../outputs.js';
import { describeModel } from '../setting.js';
import type { ReportView } from '../view.js';
import { placeOf } from '../wording.js';
import { bullets, facts, mark, table, time, verbatim } from './parts.js';

const TONES: Readonly<Record<Result['result'], Status>> = {
  pass: 'verified',
  fail: 'failed',
  partial: 'partial',
};

const CONTROLS = {
  failed: 'The case fails without the release, as it should.',
  passed: 'The case passes without the release too, so it shows nothing about it.',
} as const;

/** One signed result: the command, expected beside observed, the output, and where it ran. */
export function record(signed: SignedResult, view: ReportView, { open }: { open: boolean }): Markup {
  const {
    result,
    reason,
    arm,
    trial,
    date,
    case_id_or_command: ran,
    observed_evidence: seen,
  } = signed.predicate;
  const outcome = reason === undefined ? result : `${result}: ${reason}`;
  return markup`<details class="record ${result === 'pass' && 'passed'}"${open && markup` open`}>
    <summary>${mark(arm ? 'unverified' : TONES[result], outcome)}
    <span>${arm ? 'Baseline, without the release' : `Trial ${trial}`}</span>
    <span class="quiet">${time(date)} · ${formatDuration(seen.duration_ms)}${seen.tokens && ` · ${seen.tokens.input} tokens in, ${seen.tokens.output} out`}</span></summary>
    <div class="record-body">
    ${seen.detail && markup`<p class="callout partial">${seen.detail} ${seen.next}</p>`}
    <p class="label">Command</p>${verbatim(ran.command)}
    ${Object.entries(view.inputs.get(ran.digest) ?? {}).map(([name, text]) => output({ name, note: 'input', text }))}
    ${expectations(signed.predicate)}
    ${findings(seen)}
    ${outputsOf(signed.predicate, view).map(output)}
    ${circumstances(signed)}
    </div></details>\n`;
}

function expectations({ expected_observation: expected, observed_evidence: { checks } }: Result): Content {
  if (checks.length > 0) return table(['Check', 'Expected', 'Observed'], checks.map(comparison));
  return expected.length > 0 && markup`<p class="label">Expected</p>${bullets(expected)}`;
}

function comparison({ what, expected, observed, ok }: Check): Content[] {
  const [tone, word]: [Status, string] =
    ok === null ? ['partial', 'undecided'] : ok ? ['verified', 'met'] : ['failed', 'not met'];
  return [
    markup`${mark(tone, what)}<span class="${ok ? 'spoken' : 'aside'}"> ${word}</span>`,
    markup`<samp>${expected}</samp>`,
    markup`<samp>${observed}</samp>`,
  ];
}

function findings({ findings: shown, findings_total: total }: Observed): Content {
  if (total === 0) return false;
  const heading =
    shown.length < total ? `The first ${shown.length} of ${total} findings` : count(total, 'finding');
  return markup`<p class="label">${heading}</p><ul class="findings">${shown.map(finding)}</ul>`;
}

function finding(found: Finding): Markup {
  const place = placeOf(found);
  return markup`<li class="callout ${found.severity === 'error' ? 'failed' : 'partial'}">
    <b>${found.severity}</b> <code>${found.code}</code>${place && markup` in <code>${place}</code>`}
    <p>${found.message}</p><p class="quiet">Fix: ${found.fix}</p></li>`;
}

function output({ name, note, text }: ShownOutput): Markup {
  return markup`<p class="label">${name}${note && markup` <span class="quiet">(${note})</span>`}</p>
    ${text !== undefined && verbatim(text)}`;
}

function circumstances({ id, index, signer, predicate }: SignedResult): Markup {
  const { host_and_version: host, environment_and_permissions: where, model_if_relevant: model } = predicate;
  const { control } = predicate.observed_evidence;
  const validators = Object.entries(host.validators).map(([name, version]) => `${name} ${version}`);
  return facts([
    [
      'Host',
      `${host.name} ${host.version ?? '(did not start)'}, on ${where.os} ${where.arch} with ${runtimeOf(predicate)}`,
    ],
    ['Isolation', `${where.isolation}, network ${where.network ? 'allowed' : 'not requested'}`],
    ['Control', control && CONTROLS[control]],
    ['Model', model && describeModel(model)],
    ['Permissions', where.permissions && (where.permissions.join(', ') || 'none')],
    ['Variables', where.env.join(', ')],
    ['Tools', validators.sort().join(', ')],
    ['Record', markup`<code>${shortDigest(id)}</code>, number ${index}, signed by <code>${signer}</code>`],
  ]);
}
