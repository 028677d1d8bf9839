/* Lines are joined when this is sent, so every statement ends in a semicolon. */
document.querySelectorAll('.beamlab .bl-table').forEach(box => {
  const body = box.querySelector('tbody'), rows = [...body.rows];
  if (box.wired || rows.length < 2) return;
  box.wired = true;
  const text = cell => (cell.querySelector('details div') || cell).textContent;
  const words = new Intl.Collator(undefined, {numeric: true}).compare;
  const figure = cell => parseFloat(text(cell).replace(/[,~]/g, ''));
  const headings = [...box.querySelectorAll('th')];
  headings.forEach((heading, i) => {
    const numeric = heading.classList.contains('bl-number');
    const absent = row => row.cells[i].classList.contains('bl-null') || (numeric && isNaN(figure(row.cells[i])));
    const compare = (a, b) => (numeric && figure(a) - figure(b)) || words(text(a), text(b));
    heading.tabIndex = 0;
    heading.title = 'Sort the rows shown';
    heading.onkeydown = event => { if (event.key === 'Enter') heading.click(); };
    heading.onclick = () => {
      const sign = {ascending: -1, descending: 0}[heading.ariaSort] ?? 1;
      headings.forEach(other => other.ariaSort = null);
      if (sign) heading.ariaSort = sign > 0 ? 'ascending' : 'descending';
      const order = (a, b) => absent(a) - absent(b) || sign * compare(a.cells[i], b.cells[i]);
      body.replaceChildren(...(sign ? [...rows].sort(order) : rows));
    };
  });
  if (rows.length < 6) return;
  const bar = document.createElement('div'), count = document.createElement('span');
  const input = Object.assign(document.createElement('input'), {type: 'search', placeholder: 'Filter the rows shown'});
  input.oninput = () => {
    const wanted = input.value.toLowerCase().split(' ');
    rows.forEach(row => {
      const all = [...row.cells].map(text).join(' ').toLowerCase();
      row.hidden = !wanted.every(word => all.includes(word));
    });
    count.textContent = input.value && rows.filter(row => !row.hidden).length + ' of ' + rows.length;
  };
  /* Otherwise the notebook takes each key for a command. */
  input.onkeydown = event => event.stopPropagation();
  bar.dataset.lmSuppressShortcuts = 'true';
  bar.className = 'bl-filter';
  bar.append(input, count);
  box.before(bar);
});
