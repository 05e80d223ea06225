"use strict";
// The tables come drawn, as pieces of HTML. All else goes in as text, which can't be read as markup.
const deals = JSON.parse(document.getElementById("deals").textContent);
const pieces = JSON.parse(document.getElementById("pieces").textContent);
const MARGIN = { left: 44, right: 10, top: 8, bottom: 20 };
let deal = deals[0];
let at = 0;

const byId = (id) => document.getElementById(id);
const whole = (value) => (Math.round(value) + 0).toLocaleString("en").replace("-", "−");
const signed = (value) => (Math.round(value) > 0 ? "+" : "") + whole(value);
const range = (row, key, show = whole) =>
  `${show(row[key])} (${show(row[key + "_low"])} to ${show(row[key + "_high"])})`;
const mistakes = () => deal.turns.filter((row) => row.mistake);
const biggestFirst = () => mistakes().sort((one, other) => other.cost - one.cost);
const capital = (word) => word[0].toUpperCase() + word.slice(1);
// A button that is really disabled would lose the keyboard's focus.
const disable = (id, is) => byId(id).setAttribute("aria-disabled", is);

function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  made.className = classes;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function turnLine(title, own, other) {
  const steps = own.map((step) => (other.includes(step) ? step : element("mark", "", step)));
  return element("p", "", element("b", "", title), ...steps.flatMap((step) => [step, "; "]).slice(0, -1));
}

function drawVerdict(step) {
  const row = deal.turns.find((each) => each.turn === at);
  let lines = [element("p", "", step.told)];
  if (row && row.best === row.played)
    lines.push(element("p", "", row.hinted ? "What the hint gave is not graded." : "No better turn was found."));
  else if (row) {
    const cost = `It cost ${range(row, "cost")} points${row.for_match ? "’ worth of the match" : ""}.`;
    const biggest = row === biggestFirst()[0] ? ", the biggest of the deal" : "";
    const grade = row.mistake ? `${capital(row.grade)}${biggest}. ` : "A close choice.";
    lines = [
      element("p", "", element("b", "", grade), row.mistake ? row.gist : ""),
      turnLine(`${deal.titles[row.seat]} played: `, row.played_steps, row.best_steps),
      turnLine(row.mistake ? "Better: " : "Or: ", row.best_steps, row.played_steps),
      element("details", "", element("summary", "", "The figures"), `${cost} ${row.reason}`),
    ];
  }
  byId("verdict").className = row?.mistake ? "mistake" : "";
  byId("verdict").replaceChildren(...lines);
}

function drawGraph() {
  const graph = byId("graph");
  const { width, height } = graph.getBoundingClientRect();
  const ours = (row, key) => (row.seat % 2 === deal.side ? row[key] : -row[key]);
  const last = deal.steps.length - 1;
  const end = deal.scores ? [deal.scores[deal.side] - deal.scores[1 - deal.side]] : [];
  const values = deal.turns.flatMap((row) => [ours(row, "margin_low"), ours(row, "margin_high")]);
  const [low, high] = [Math.min(-50, ...values, ...end), Math.max(50, ...values, ...end)];
  const x = (turn) => MARGIN.left + ((width - MARGIN.left - MARGIN.right) * turn) / (last || 1);
  const y = (value) =>
    MARGIN.top + ((height - MARGIN.top - MARGIN.bottom) * (high - value)) / (high - low);
  const points = (rows, key) => rows.map((row) => `${x(row.turn)},${y(ours(row, key))}`);
  const parts = [];
  const tenth = 10 ** Math.floor(Math.log10((high - low) / 5));
  const gap = [1, 2, 5, 10].map((n) => n * tenth).find((n) => (high - low) / n <= 5);
  for (let value = Math.ceil(low / gap) * gap; value <= high; value += gap) {
    const level = { x1: x(0), x2: x(last), y1: y(value), y2: y(value) };
    parts.push(shape("line", { class: value ? "rule" : "zero", ...level }));
    parts.push(shape("text", { x: x(0) - 5, y: y(value) + 4, "text-anchor": "end" }, signed(value)));
  }
  for (let turn = 0; turn <= last; turn += 5 * Math.ceil((last * 10 + 1) / width))
    parts.push(shape("text", { x: x(turn), y: height - 4, "text-anchor": "middle" }, turn));
  for (const side of [0, 1]) {
    const rows = deal.turns.filter((row) => row.seat % 2 === side);
    if (!rows.length) continue;
    const band = [...points(rows, "margin_low"), ...points(rows, "margin_high").reverse()];
    const line = [...points(rows, "margin"), ...end.map((value) => `${x(last)},${y(value)}`)];
    parts.push(shape("polygon", { class: `band side-${side}`, points: band.join(" ") }));
    parts.push(shape("polyline", { class: `line side-${side}`, points: line.join(" ") }));
  }
  parts.push(shape("line", { class: "now", x1: x(at), x2: x(at), y1: y(low), y2: y(high) }));
  for (const row of mistakes())
    parts.push(
      shape("circle", {
        ...(row === biggestFirst()[0] ? { class: "mistake biggest", r: 8 } : { class: "mistake", r: 5 }),
        cx: x(row.turn),
        cy: y(ours(row, "margin")),
      }),
    );
  graph.replaceChildren(...parts);
  graph.onclick = (event) => {
    const across = event.clientX - graph.getBoundingClientRect().left;
    show(Math.round(((across - x(0)) / (x(last || 1) - x(0))) * last));
  };
}

function show(turn) {
  const last = deal.steps.length - 1;
  at = Math.min(Math.max(turn, 0), last);
  byId("where").textContent = at === last ? "The end" : `Turn ${at}`;
  disable("back", at === 0);
  disable("forward", at === last);
  history.replaceState(null, "", `#${deals.indexOf(deal)}-${at}`);
  drawVerdict(deal.steps[at]);
  byId("felt").innerHTML = deal.steps[at].table.map((number) => pieces[number]).join("");
  // The hand that chose belongs next to the verdict.
  const mover = byId("felt").querySelector(".moving");
  if (mover) byId("felt").prepend(element("div", "position held", mover));
  drawGraph();
}

function nextMistake() {
  const rows = biggestFirst();
  const next = rows[(rows.findIndex((row) => row.turn === at) + 1) % rows.length];
  if (next) show(next.turn);
}

function mistakeItem(row) {
  const title = `${capital(row.grade)} in turn ${row.turn} (${deal.titles[row.seat]}). `;
  const button = element("button", "", element("b", "", title), row.gist);
  button.onclick = () => {
    show(row.turn);
    scrollTo(0, 0);
  };
  return element("li", "", button);
}

const figure = (value, low, high, write) => [
  write(value),
  element("small", "interval", `${write(low)} to ${write(high)}`),
];
const tableRow = (cells) => element("tr", "", ...cells.map((cell) => element("td", "", ...cell)));

function drawTotals() {
  const seatRow = (seat) => [
    [deal.titles[seat.seat]],
    [`${seat.mistakes} of ${seat.choices}`],
    figure(seat.cost, seat.cost_low, seat.cost_high, whole),
    figure(seat.luck, seat.luck_low, seat.luck_high, signed),
  ];
  byId("seats").tBodies[0].replaceChildren(...deal.seats.map(seatRow).map(tableRow));
  const part = ([cost, low, high]) => `${whole(cost)} (${whole(low)} to ${whole(high)})`;
  const split = ({ seat, mistakes, parts }) =>
    mistakes ? `${deal.titles[seat]}: the mistakes cost ${part(parts[0])}, and the other turns ${part(parts[1])}. ` : "";
  byId("parts").textContent =
    deal.seats.map(split).join("") + "A close turn may measure a little better than its rival, which lowers the total.";
  byId("account").hidden = !deal.account;
  if (!deal.account) return;
  const { entries, side, margin } = deal.account;
  const rows = entries.map((each) => [[capital(each.item)], figure(each.points, each.low, each.high, signed)]);
  rows.push([[`${deal.sides[side]}’s margin`], [signed(margin)]]);
  byId("account").tBodies[0].replaceChildren(...rows.map(tableRow));
}

function openDeal(number, turn) {
  deal = deals[number] ?? deals[0];
  byId("deal").selectedIndex = deals.indexOf(deal);
  byId("game").textContent = `${deal.game}: a review`;
  byId("deal").hidden = deals.length === 1;
  const standing = (side) =>
    `${deal.sides[side]} had ${whole(deal.totals[side])}${deal.scores ? ` and scored ${whole(deal.scores[side])}` : ""}.`;
  byId("result").textContent = [deal.side, 1 - deal.side].map(standing).join(" ");
  drawTotals();
  byId("graph-title").textContent = `${deal.sides[deal.side]}’s expected margin, turn by turn`;
  const sides = [...new Set(deal.seats.map((seat) => seat.seat % 2))];
  byId("legend").replaceChildren(
    ...sides.flatMap((side) => [element("span", `key side-${side}`, "━"), ` as ${deal.sides[side].toLowerCase()} saw it  `]),
    element("span", "key", "●"),
    " a mistake, with a ring round the biggest",
  );
  const items = biggestFirst().map(mistakeItem);
  byId("mistakes").replaceChildren(...(items.length ? items : [element("li", "", "None was found.")]));
  disable("mistake", !items.length);
  byId("method").textContent = [
    "Step with the arrow keys or the buttons, or tap the graph. M goes to the next biggest mistake.",
    "Each turn is judged only on what its player knew. Figures are in points, with 95% intervals",
    `from ${whole(deal.worlds)} ways of dealing the unseen cards.`,
    ...deal.notes,
  ].join(" ");
  show(turn ?? biggestFirst()[0]?.turn ?? 0);
}

function openPlace() {
  const [, number, turn] = location.hash.match(/^#(\d+)-(\d+)$/) ?? [];
  const worst = deals.map((each) => Math.max(0, ...each.turns.filter((row) => row.mistake).map((row) => row.cost)));
  if (number) openDeal(Number(number), Number(turn));
  else openDeal(worst.indexOf(Math.max(...worst)));
}

byId("deal").append(...deals.map((each) => element("option", "", `Deal ${each.deal}`)));
byId("deal").onchange = (event) => openDeal(event.target.selectedIndex);
byId("back").onclick = () => show(at - 1);
byId("forward").onclick = () => show(at + 1);
byId("mistake").onclick = nextMistake;
addEventListener("resize", drawGraph);
addEventListener("keydown", (event) => {
  const action = {
    ArrowLeft: () => show(at - 1),
    ArrowRight: () => show(at + 1),
    Home: () => show(0),
    End: () => show(Infinity),
    m: nextMistake,
    M: nextMistake,
  }[event.key];
  if (action && event.target !== byId("deal") && !(event.altKey || event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    action();
  }
});
addEventListener("hashchange", openPlace);
addEventListener("pageshow", openPlace);
openPlace();
