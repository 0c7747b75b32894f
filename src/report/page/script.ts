// What runs in the page: sorting, filtering, folding and tips. The page is whole without it.
// It is text because a bundler may rewrite a function in ways that only its own module can run.
export const SCRIPT = `
const FOLDED_ROWS = 12;
const collator = new Intl.Collator('en', { numeric: true });
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

for (const block of document.querySelectorAll('.table')) {
  const body = block.querySelector('tbody');
  const original = [...body.rows];
  const texts = new Map(original.map((row) =>
    [row, [...row.cells].map((cell) => cell.textContent).join(' ').toLowerCase()]));
  const title = block.querySelector('h3').textContent;
  const filter = make('input', { type: 'search', placeholder: 'Filter', ariaLabel: 'Filter ' + title });
  const more = make('button', { className: 'more' });
  let unfolded = false;
  const show = () => {
    const words = filter.value.toLowerCase().split(' ');
    let matches = 0;
    for (const row of body.rows) {
      const match = words.every((word) => texts.get(row).includes(word));
      row.hidden = !match || (++matches > FOLDED_ROWS && !unfolded);
    }
    more.hidden = matches > 0 && matches <= FOLDED_ROWS;
    more.disabled = matches === 0;
    more.textContent = matches === 0 ? 'No row matches' : unfolded ? 'Show fewer' : 'Show all ' + matches;
  };
  filter.oninput = show;
  more.onclick = () => { unfolded = !unfolded; show(); };
  if (original.length > 3) block.querySelector('header').append(filter);
  block.querySelector('.scroll').after(more);
  show();

  const heads = [...block.querySelectorAll('th')];
  for (const [column, head] of heads.entries()) {
    head.querySelector('button')?.addEventListener('click', () => {
      // Numbers start with the largest, and cells that have none stay last either way.
      const numeric = original.some((row) => 'n' in row.cells[column].dataset);
      const descending = head.ariaSort ? head.ariaSort === 'ascending' : numeric;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = descending ? 'descending' : 'ascending';
      const compare = (a, b) => {
        if ('n' in a.dataset !== 'n' in b.dataset) return 'n' in a.dataset ? -1 : 1;
        const order = 'n' in a.dataset ? a.dataset.n - b.dataset.n : collator.compare(a.textContent, b.textContent);
        return descending ? -order : order;
      };
      body.append(...[...original].sort((a, b) => compare(a.cells[column], b.cells[column])));
      show();
    });
  }
}

for (const picker of document.querySelectorAll('.picker')) {
  const panels = [...picker.parentNode.querySelectorAll('.panel')];
  const pick = (chosen) => panels.forEach((panel, index) => {
    panel.hidden = index !== chosen;
    picker.children[index].ariaPressed = String(index === chosen);
  });
  [...picker.children].forEach((button, index) => (button.onclick = () => pick(index)));
  picker.hidden = false;
  pick(0);
}

const tip = document.body.appendChild(make('div', { id: 'tip', hidden: true }));
const showTip = (event) => {
  const target = event.target.closest?.('[data-tip]');
  tip.hidden = !target;
  if (!target) return;
  tip.textContent = target.dataset.tip;
  const box = target.getBoundingClientRect();
  const [x, y] = [event.clientX ?? box.left, event.clientY ?? box.top];
  tip.style.left = Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 4)) + 'px';
  tip.style.top = (y > tip.offsetHeight + 16 ? y - tip.offsetHeight - 12 : y + 20) + 'px';
};
for (const type of ['pointermove', 'pointerdown', 'focusin', 'scroll']) addEventListener(type, showTip);
`;
