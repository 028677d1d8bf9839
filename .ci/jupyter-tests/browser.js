// Uses `./beamlab lab` in Chromium as a person would. Each test goes on from the one before.
const assert = require('node:assert/strict');
const { spawn } = require('node:child_process');
const { once } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { after, before, test } = require('node:test');
const { chromium } = require('playwright-core');

const home = path.resolve(__dirname, '../..');
let lab, browser, page, address;

/** Starts the lab on a copy of the notebooks, and gives the address that it prints. */
function startLab() {
  fs.cpSync(path.join(home, 'notebooks'), 'notebooks', { recursive: true });
  lab = spawn(path.join(home, 'beamlab'), [
    'lab',
    '--no-browser',
    `--ServerApp.root_dir=${path.resolve('notebooks')}`,
    // These would go to the network.
    '--LabApp.extension_manager=readonly',
    '--LabApp.news_url=None',
    '--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate',
  ]);
  return new Promise((resolve, reject) => {
    let log = '';
    lab.stderr.on('data', (text) => {
      const found = (log += text).match(/http:\/\/127\.0\.0\.1:\d+\/lab\?token=\w+(?=\s)/);
      if (found) resolve(new URL(found[0]));
    });
    lab.on('exit', () => reject(new Error(`The lab ended:\n${log}`)));
  });
}

const cells = () => page.locator('.jp-Notebook .jp-CodeCell');
const output = (cell) => cell.locator('.jp-OutputArea');
const idle = () => page.getByText('Java (beamlab) | Idle').waitFor();

/** Types into the notebook's last cell, in place of what it holds. */
async function type(code) {
  const cell = cells().nth((await cells().count()) - 1);
  await cell.locator('.cm-content').click();
  await page.keyboard.press('Control+a');
  await page.keyboard.insertText(code);
  return cell;
}

/** Runs code in the last cell, and waits for its output to show some text. */
async function run(code, expected) {
  const cell = await type(code);
  await page.keyboard.press('Control+Enter');
  await output(cell).getByText(expected).first().waitFor();
  return cell;
}

async function screenshot(name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

before(async () => {
  address = await startLab();
  browser = await chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  page = await browser.newPage({ viewport: { width: 1200, height: 2400 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address.origin}/lab/tree/welcome.ipynb${address.search}`);
  await idle();
});

after(async () => {
  await browser?.close();
  if (lab.exitCode === null) {
    lab.kill();
    await once(lab, 'exit');
  }
});

test('the server wants its token', async () => {
  assert.equal((await fetch(`${address.origin}/api/kernels`)).status, 403);
});

test('the welcome notebook runs', async () => {
  await page.getByRole('menuitem', { name: 'Run', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Run All Cells', exact: true }).click();
  await output(cells().last()).getByText('lastError()').waitFor();
  assert.match(await cells().first().locator('.beamlab table').innerText(), /heron\s+shore\s+4/);
  await screenshot('welcome');
});

test('a cell that runs again replaces its steps', async () => {
  const code = (n) => `show(sightings.apply(Sample.any(${n})));`;
  await run(code(1), '1 row');
  await run(code(2), 'Replaced step');
});

test('a composite opens in place', async () => {
  const composite = page.locator('details.bl-composite[data-step="Add up"]').first();
  const part = composite.locator(':scope > :not(summary) .bl-name').first();
  assert.equal(await part.isVisible(), false);
  await composite.locator('> summary').click();
  await part.waitFor();
  await screenshot('composite');
});

test('markup in data, step names and errors is inert', async () => {
  const markup = '<img id=owned src=x onerror=window.owned=1><script>window.owned=1</script>';
  const cell = await run(
    `var q = Pipeline.create();
     var marked = q.apply("${markup}", Create.of("${markup}"));
     show(marked); describe(marked); graph(q);
     throw new IOException("${markup}");`,
    'IOException',
  );
  assert.ok((await cell.locator('.beamlab table').first().innerText()).includes(markup));
  assert.equal(await page.locator('#owned, .jp-OutputArea img').count(), 0);
  assert.equal(await page.evaluate(() => window.owned), undefined);
  await screenshot('markup');
});

test('the stop button ends a run, removes its progress bar and keeps the variables', async () => {
  const cell = await run(
    `collect(p.apply(GenerateSequence.from(0).to(100_000)).apply(Filter.by(n -> {
       java.util.concurrent.locks.LockSupport.parkNanos(5_000_000);
       return false;
     })))`,
    /\/s\b/,
  );
  await screenshot('progress');
  await page.locator('[data-command="notebook:interrupt-kernel"]').first().click();
  await output(cell).getByText('Stopped.').waitFor();
  assert.doesNotMatch(await output(cell).innerText(), /\/s\b/);
  await screenshot('stopped');
  await run('collect(sightings).size() + " kept"', '4 kept');
});

test('a million lines leave the page usable', async () => {
  await run('for (int i = 0; i < 1_000_000; i++) System.out.println(i);', 'more lines were printed');
  await run('"still " + "usable"', 'still usable');
});

test('Tab completes, and Shift-Tab shows Javadoc', async () => {
  const cell = await type('Count.perEl');
  await page.keyboard.press('Tab');
  await page.getByText('perElement').first().waitFor();
  await type('Count.perElement(');
  await page.keyboard.press('Shift+Tab');
  await page.locator('.jp-Tooltip').getByText('number of occurrences').waitFor();
  await screenshot('javadoc');
  await page.keyboard.press('Escape');
  assert.equal(await cell.locator('.cm-content').innerText(), 'Count.perElement(');
});

test('in a %%sql cell, Tab completes and Shift-Tab shows the columns', async () => {
  await run('record Nest(String tree, int eggs) {}\nvar nests = p.apply(Create.of(new Nest("oak", 3)));\n"made" + 1', 'made1');
  const cell = await type('%%sql\nSELECT 1 FROM nes');
  const completed = async (text) => {
    await page.keyboard.press('Tab');
    await cell.locator('.cm-content').getByText(text).or(page.locator('.jp-Completer-item').first()).first().waitFor();
    if (await page.locator('.jp-Completer').first().isVisible()) await page.keyboard.press('Enter');
    await cell.locator('.cm-content').getByText(text).waitFor();
  };
  await completed('FROM nests');
  await page.keyboard.type(' wher');
  await completed('nests where');
  await page.keyboard.type(' EG');
  await completed('where eggs');
  await page.keyboard.press('Shift+Tab');
  await page.locator('.jp-Tooltip').getByText('nests: 2 columns').waitFor();
  await screenshot('sql');
  await page.keyboard.press('Escape');
});

test('Run All gets past cells that fail on purpose and unsolved exercises', async () => {
  page = await browser.newPage({ viewport: { width: 1200, height: 9000 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address.origin}/lab/workspaces/lesson/tree/03-coders.ipynb${address.search}`);
  await idle();
  // Saved outputs have no styles until they are made again, as the notebook is not trusted.
  const fresh = cells().last().locator('.beamlab > style');
  assert.equal(await fresh.count(), 0);
  await page.getByRole('menuitem', { name: 'Run', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Run All Cells', exact: true }).click();
  await fresh.waitFor({ state: 'attached' });
  assert.match(await output(cells().last()).innerText(), /Not as expected/);
});

test('edits, and cells that are deleted, emptied, split, merged and moved, are followed', async () => {
  const weather = ['snow', 'rain', 'rain', 'sun', 'rain'];
  fs.writeFileSync('notebooks/days.csv', `day,weather\n${weather.map((w, i) => `${i},${w}\n`).join('')}`);
  fs.writeFileSync('notebooks/few.csv', 'day,weather\n1,rain\n');
  const read = (file) => `String file = "${file}";`;
  const start = 'var p = Pipeline.create();\nvar days = p.apply("Read", Tables.readCsv(file));';
  const pick = (w) => `var picked = days.apply("Pick", Filter.by(r -> r.getString("weather").equals("${w}")));`;
  const save = 'var w = picked.apply("Save", Tables.writeCsv("out/picked.csv"));';
  const effect = 'n.apply(Filter.by(c -> { System.out.println("effect " + c); return true; }));';
  const sources = [
    read('days.csv'), start, pick('snow'), 'var n = picked.apply("N", Count.globally());', 'show(n)',
    save, `${effect}\nint unused = 0;`, 'p.run().waitUntilFinish()', 'refresh()',
  ];
  fs.writeFileSync('notebooks/edits.ipynb', JSON.stringify({
    nbformat: 4, nbformat_minor: 5,
    metadata: { kernelspec: { name: 'beamlab', display_name: 'Java (beamlab)', language: 'java' } },
    cells: sources.map((source, i) => (
      { id: `c${i}`, cell_type: 'code', metadata: {}, execution_count: null, outputs: [], source })),
  }));
  page = await browser.newPage({ viewport: { width: 1200, height: 1800 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address.origin}/lab/workspaces/edits/tree/edits.ipynb${address.search}`);
  await idle();

  let count = 0;
  const at = (index) => cells().nth(index);
  const edit = async (index, code) => {
    await at(index).locator('.cm-content').click();
    await page.keyboard.press('Control+a');
    await (code ? page.keyboard.insertText(code) : page.keyboard.press('Delete'));
  };
  const press = async (index, ...keys) => {
    await at(index).locator('.jp-InputPrompt').click();
    for (const key of keys) await page.keyboard.press(key);
  };
  const go = async (index) => {
    await press(index, 'Control+Enter');
    await at(index).locator('.jp-InputPrompt').getByText(`[${++count}]`).waitFor();
    await idle();
    return output(at(index)).innerText();
  };
  const table = () => at(4).locator('tbody td').last().innerText();
  const effects = (text) => text.match(/effect \d+/g) ?? [];
  const file = 'notebooks/out/picked.csv';
  const rows = () => fs.readFileSync(file, 'utf8').trim().split('\n').slice(1);
  for (let i = 0; i < 8; i++) await go(i);
  assert.deepEqual(rows(), ['0,snow']);

  await go(1);
  await edit(2, pick('rain'));
  await go(2);
  await at(4).locator('.bl-outdated').waitFor();
  await screenshot('outdated');
  assert.match(await go(4), /Rebuilt "N"/);
  assert.equal(await table(), '3');
  assert.deepEqual(effects(await go(7)), ['effect 3']);
  assert.equal(rows().length, 3);

  await edit(2, 'var picked = days;');
  await go(2);
  await go(8);
  await at(4).locator('.bl-outdated').waitFor({ state: 'detached' });
  assert.equal(await table(), '5');
  await screenshot('refreshed');
  await edit(0, read('few.csv'));
  await go(0);
  await go(4);
  assert.equal(await table(), '1');

  fs.writeFileSync(file, 'by hand');
  await edit(5, '');
  await press(5, 'Control+Enter');
  assert.match(await go(7), /Dropped "Save"/);
  assert.equal(fs.readFileSync(file, 'utf8'), 'by hand');
  await edit(5, save);
  await go(5);
  await press(5, 'd', 'd');
  await go(6);
  assert.equal(fs.readFileSync(file, 'utf8'), 'by hand');
  await press(5, 'z');
  await go(7);
  assert.deepEqual(rows(), ['1,rain']);

  await at(6).locator('.cm-line').nth(1).click();
  await page.keyboard.press('Home');
  await page.keyboard.press('Control+Shift+Minus');
  await at(9).waitFor();
  await go(6);
  assert.deepEqual(effects(await go(8)), ['effect 1']);
  await press(6, 'Shift+M');
  assert.deepEqual(effects(await go(7)), ['effect 1']);
  await go(6);
  await press(6, 'Control+Shift+ArrowUp');
  assert.deepEqual(effects(await go(7)), ['effect 1']);
  await screenshot('edited');

  await edit(0, `${read('days.csv')}\nrecord Day(int day) {}`);
  await edit(1, start.replace('(file)', '(file, Day.class)'));
  await edit(4, 'show(days)');
  for (const index of [0, 1]) await go(index);
  await edit(0, `${read('days.csv')}\nrecord Day(int day, String weather) {}`);
  await go(0);
  assert.match(await go(4), /Rebuilt "Read".*weather.*snow/s);

  const fn = (call) => `class Once extends DoFn<Day, Day> { @ProcessElement public void go(@Element Day d, OutputReceiver<Day> out) { ${call}; } }
var picked = days.apply(ParDo.of(new Once()));`;
  for (const call of ['out.output(d)', 'ou.output(d)', 'out.output("yes")', 'out.output(d)']) {
    await edit(2, fn(call));
    await go(2);
  }
  assert.deepEqual(effects(await go(7)), ['effect 5']);
});
