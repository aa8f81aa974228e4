// Adds filters, links to a case and a copy button. The page is complete without them.
'use strict';

const form = document.getElementById('filters');
const unfold = form.elements.unfold;
const cases = [...document.querySelectorAll('.case')];
const searchable = new Map();

function textOf(row) {
  if (!searchable.has(row)) searchable.set(row, row.textContent.toLowerCase());
  return searchable.get(row);
}

/** One claim has to meet every choice: "failed" and "npm" means failed on npm. */
function matches(row, words, choices) {
  const claims = [...row.querySelectorAll('[data-status]')];
  return (
    claims.some((claim) => choices.every(({ name, value }) => claim.dataset[name] === value)) &&
    words.every((word) => textOf(row).includes(word))
  );
}

function applyFilters() {
  const words = form.elements.text.value.toLowerCase().split(/\s+/).filter(Boolean);
  const choices = [...form.querySelectorAll('select')].filter(({ value }) => value !== '');
  for (const row of cases) row.hidden = !matches(row, words, choices);
  for (const group of document.querySelectorAll('.group')) {
    group.hidden = !group.querySelector('.case:not([hidden])');
  }
  const shown = cases.filter(({ hidden }) => !hidden).length;
  document.getElementById('no-match').hidden = shown > 0;
  document.getElementById('shown').textContent =
    shown < cases.length ? `Showing ${shown} of ${cases.length} cases` : '';
}

function toggleAll() {
  const open = unfold.textContent === 'Expand all';
  for (const row of cases) row.open = open && !row.hidden;
  unfold.textContent = open ? 'Collapse all' : 'Expand all';
}

function openLinkedCase() {
  const row = cases.find(({ id }) => `#${id}` === location.hash);
  if (!row) return;
  form.reset();
  applyFilters();
  row.open = true;
  row.scrollIntoView();
}

/** Where the clipboard is refused, the command is left selected. */
async function copyCommand({ target: button }) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = 'Copied';
  } catch {
    button.textContent = 'Selected';
  }
}

form.hidden = cases.length === 0;
form.addEventListener('input', applyFilters);
form.addEventListener('submit', (event) => event.preventDefault());
unfold.addEventListener('click', toggleAll);

const copy = document.getElementById('copy');
copy.hidden = false;
copy.addEventListener('click', copyCommand);

addEventListener('hashchange', openLinkedCase);
openLinkedCase();
