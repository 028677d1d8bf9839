/* Conveniences only: composites open without this. Every statement ends in a semicolon. */
document.querySelectorAll('.beamlab .bl-graph').forEach(graph => {
  if (graph.wired) return;
  graph.wired = true;
  const top = graph.firstElementChild, bar = document.createElement('div');
  const all = selector => [...graph.querySelectorAll(selector)];
  const button = (textContent, onclick) => bar.append(Object.assign(document.createElement('button'), {textContent, onclick}));
  const zoom = factor => top.style.zoom = Math.min(2, (top.style.zoom || 1) * factor);
  button('Open a level', () => all('details:not([open])').filter(step => !step.parentNode.closest('.bl-composite:not([open])')).forEach(step => step.open = true));
  button('Close all', () => all('details').forEach(step => step.open = false));
  button('Smaller', () => zoom(0.8));
  button('Larger', () => zoom(1.25));
  button('Fit width', () => {
    top.style.zoom = 1;
    zoom(Math.min(1, graph.clientWidth / graph.scrollWidth));
  });
  const find = Object.assign(document.createElement('input'), {type: 'search', placeholder: 'Find a step'});
  find.oninput = () => {
    const names = all('.bl-name'), wanted = find.value.toLowerCase();
    const found = names.filter(name => wanted && name.textContent.toLowerCase().includes(wanted) && name.checkVisibility());
    names.forEach(name => name.style.background = found.includes(name) ? '#fc08' : '');
    found[0]?.scrollIntoView({block: 'nearest', inline: 'center'});
  };
  find.onkeydown = event => event.stopPropagation();
  if (top.querySelectorAll(':scope>.bl-step').length > 15) bar.append(find);
  bar.dataset.lmSuppressShortcuts = 'true';
  bar.className = 'bl-tools bl-filter';
  graph.before(bar);
});
