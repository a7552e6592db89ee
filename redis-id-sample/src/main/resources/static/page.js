const controls = document.querySelector('#controls');
const state = document.querySelector('#state');
const tables = [...document.querySelectorAll('[data-table]')].map(section => ({
  name: section.dataset.table,
  ledger: section.classList.contains('ledger'),
  form: section.querySelector('form'),
  list: section.querySelector('ol'),
  // The last counter by its ID with the counter zeroed, since each warehouse and period counts on its own.
  last: new Map(),
  disturbed: false,
  queue: Promise.resolve(),
}));
let redisRuns = true;

// append() makes text of strings, so nothing that a visitor types is read as HTML.
function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

function add(table, className, ...children) {
  table.list.prepend(Object.assign(element('li', ...children), { className }));
  table.list.scrollTop = 0;
}

async function call(method, path, body) {
  const response = await fetch(path, { method, body }).catch(() => {
    throw new Error('The sample does not answer. Is it still running?');
  });
  const answer = await response.json();
  if (!response.ok) {
    throw Object.assign(new Error(answer.detail ?? `Error ${response.status}`), { status: response.status });
  }
  return answer;
}

const count = number => number.toLocaleString('en');

/** A headline and a reason, or nothing for a number that needs none. */
function explain(table, before, counter) {
  if (before === undefined) {
    return !table.ledger && counter > 1000
      ? ['Already far ahead, on purpose', 'It jumps whenever Redis forgets or restarts, as Redis does with this sample.']
      : [];
  }
  const step = `${count(before)} → ${count(counter)}`;
  if (counter <= before) {
    return [`${step}: counting again`, 'Was the data folder deleted?'];
  } else if (counter === before + 1) {
    return table.disturbed ? [`${step}: no gap`, table.ledger ? 'The ledger knew the last number.' : ''] : [];
  } else if (!table.ledger && (table.disturbed || counter - before > 1000)) {
    return [`${step}: a safe jump`, 'Redis may have lost the count, so it skipped every number that could be in use by now.'];
  }
  return [`${step}: a gap`, 'Another caller took the numbers between, or they were skipped to be safe.'];
}

async function drawNow(table) {
  try {
    const { id, counter } = await call('POST', `ids/${table.name}`, new URLSearchParams(new FormData(table.form)));
    const lead = id.slice(0, -String(counter).length);
    const series = lead.padEnd(id.length, '0').toUpperCase();
    const [headline, reason] = explain(table, table.last.get(series), counter);
    table.last.set(series, counter);
    table.disturbed = false;
    const number = element('code', lead, element('b', String(counter)));
    if (headline) {
      add(table, 'noted', number, element('strong', headline), element('small', reason));
    } else {
      add(table, '', number);
    }
  } catch (error) {
    const outage = error.status === 503 && !redisRuns;
    const why = table.ledger
      ? 'A table that is new to the ledger, or moved to it within a day, still needs Redis.'
      : 'The call timed out rather than guess.';
    add(table, 'failed', element('strong', outage ? 'No number without Redis' : 'No number'),
      element('small', outage ? why : error.message));
  }
}

// One call at a time for each table, so that its list is in the order of issue.
const draw = table => (table.queue = table.queue.then(() => drawNow(table)));

function show({ running }) {
  redisRuns = running;
  state.textContent = `The sample's Redis is ${running ? 'running' : 'stopped'}`;
  for (const button of controls.elements) {
    button.hidden = false;
    button.disabled = running === (button.dataset.action === 'start');
  }
}

async function control({ action, event }) {
  controls.disabled = true;
  try {
    // A table needs a number from before, or there is nothing to compare.
    await Promise.all(tables.map(table => (table.last.size ? table.queue : draw(table))));
    show(await call('POST', `redis/${action}`));
    for (const table of tables) {
      table.disturbed = true;
      add(table, 'event', event);
    }
    await Promise.all(tables.map(draw));
  } catch (error) {
    state.textContent = error.message;
  } finally {
    controls.disabled = false;
  }
}

for (const table of tables) {
  table.form.addEventListener('submit', event => {
    event.preventDefault();
    draw(table);
  });
}
for (const button of controls.elements) {
  button.addEventListener('click', () => control(button.dataset));
}
call('GET', 'redis').then(show, error => {
  state.textContent = error.status === 404 ? 'This Redis is yours, so the page has no controls for it.' : error.message;
});
