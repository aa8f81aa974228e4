import type { Status } from '../../../core/assessment.js';
import { type Content, type Markup, markup } from '../markup.js';
import { plainDate } from '../plain-text.js';

/** Each status has its own shape, so that colour is never the only sign. */
export const ICONS: Markup = markup`<svg hidden aria-hidden="true">
  <symbol id="icon-verified" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6.75"/><path d="m5 8.3 2.1 2.1L11 6"/></symbol>
  <symbol id="icon-failed" viewBox="0 0 16 16"><rect x="1.5" y="1.5" width="13" height="13" rx="2.5"/><path d="m5.5 5.5 5 5m0-5-5 5"/></symbol>
  <symbol id="icon-partial" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6.75"/><path d="M8 1.25v13.5a6.75 6.75 0 0 1 0-13.5" fill="currentColor"/></symbol>
  <symbol id="icon-waived" viewBox="0 0 16 16"><path d="M8 1 15 8 8 15 1 8zM5.5 8h5"/></symbol>
  <symbol id="icon-unverified" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6.75" stroke-dasharray="1.8 3.5"/></symbol>
  </svg>`;

export function icon(status: Status): Markup {
  return markup`<svg class="icon" aria-hidden="true"><use href="#icon-${status}"/></svg>`;
}

export function mark(status: Status, word: string = status): Markup {
  return markup`<span class="mark ${status}">${icon(status)}${word}</span>`;
}

export function time(date: string): Markup {
  return markup`<time datetime="${date}">${plainDate(date)}</time>`;
}

/** Focusable, so that a keyboard can scroll it. A parser drops the first line break after the tag. */
export function verbatim(text: string): Markup {
  return markup`<pre tabindex="0">\n${text}</pre>`;
}

export function bullets(items: readonly Content[]): Markup {
  return markup`<ul class="bullets">${items.map((item) => markup`<li>${item}</li>`)}</ul>`;
}

/** Labelled values. One with no value is left out. */
export function facts(entries: readonly (readonly [string, Content])[]): Markup {
  const rows = entries
    .filter(([, value]) => Boolean(value))
    .map(([label, value]) => markup`<div><dt>${label}</dt><dd>${value}</dd></div>`);
  return markup`<dl class="facts">${rows}</dl>`;
}

/** On a narrow screen each row becomes a block, and `data-label` stands in for the headings. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const cell = (content: Content, column: number): Markup =>
    markup`<td data-label="${headings[column]}">${content}</td>`;
  return markup`<table>
    <thead><tr>${headings.map((heading) => markup`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((cells) => markup`<tr>${cells.map(cell)}</tr>\n`)}</tbody>
    </table>`;
}

export function section(id: string, heading: string, body: Content): Markup {
  return markup`<section id="${id}"><h2>${heading}</h2>\n${body}</section>\n`;
}
