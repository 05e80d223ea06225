"use strict";
// The server draws every page. This only sends its forms, and puts the answers in place.
const REFUSED = 422;
const TURN_TIME = 1100;
const FLIGHT_TIME = 450;
const CLOSED = "The table does not answer. Every step was saved: start it again with `simkit table`.";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const stepOf = (page) => one("[name=step]", page)?.value;
const CONTROLS = "main :is(button:not(.spoken), input[name=card])";

// Requests go one after another, so each knows the step that the last one led to.
let queue = Promise.resolve();
let isMoving = false;
let released = Promise.resolve();
let stopShowing = null;
const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
const enqueue = (work) => (queue = queue.then(work).catch(() => tell(CLOSED)));

function tell(text) {
  const notice = one("#notice") ?? one("#answer p");
  notice.textContent = text;
  fitMelds();
  notice.scrollIntoView({ block: "nearest" });
}

async function fetchPage(address, options) {
  const response = await fetch(address, options);
  // A review has no such header. It brings its own style and script, so it is gone to, not read.
  const text = response.headers.has("Content-Security-Policy") ? await response.text() : "";
  return [response, new DOMParser().parseFromString(text, "text/html")];
}

// Edits that were not yet used outlast every other order.
const editedBox = () => all("textarea").find((box) => box.value !== box.defaultValue);

function carryEdits(page) {
  const [box, next] = [editedBox(), one("textarea", page)];
  if (!(box && next)) return;
  next.dataset.base = box.dataset.base ?? box.defaultValue;
  next.value = box.value;
  one("#behind", page).hidden = next.dataset.base === next.defaultValue;
}

function replaceMain(page, keepsChosen = false) {
  stopShowing?.();
  const focused = document.activeElement;
  const place = all("input[name=card]").indexOf(focused);
  const details = all("details").map((each) => [each.id, each.open]);
  const ticked = all(`[name=suit]:checked${keepsChosen ? ", [name=card]:checked" : ""}`);
  const news = one("#news")?.dataset.turns;
  one("main").replaceWith(one("main", page));
  for (const [id, open] of details) if (id !== "figures") document.getElementById(id)?.toggleAttribute("open", open);
  for (const { name, value } of ticked) {
    const twin = all(`[name=${name}]:not(:checked)`).find((each) => each.value === value);
    if (twin) twin.checked = true;
  }
  const isNews = news !== one("#news")?.dataset.turns;
  const hand = all("input[name=card]");
  const same = all(CONTROLS).find((each) => each.name === "order" && each.value === focused.value);
  const next = (place < 0 && same) || hand[Math.min(Math.max(place, 0), hand.length - 1)];
  (next ?? one(".bar button"))?.focus({ preventScroll: true });
  const spoken = [isNews && one("#news"), one("#answer"), one("#prompt")];
  one("#announcer").textContent = spoken.map((part) => part?.textContent ?? "").join(" ");
  showAnswer();
  if (isNews && matchMedia("(prefers-reduced-motion: no-preference)").matches) showTurns();
}

// Melds get smaller cards before any of them is scrolled out of view.
function fitMelds() {
  one("#news")?.scrollTo(0, one("#news").scrollHeight);
  for (const table of all("#felt .position")) {
    const isCut = () => all(".melds", table).some((zone) => zone.scrollHeight > zone.clientHeight + 1);
    for (const fit of [1, 0.9, 0.8, 0.7, 0.6, 0.5]) {
      table.style.setProperty("--fit", fit);
      if (!isCut()) break;
    }
  }
}

function fly(card, from, delay) {
  const [start, end] = [from.getBoundingClientRect(), card.getBoundingClientRect()];
  const away = `${start.x + start.width / 2 - end.x - end.width / 2}px ${start.y - end.y}px`;
  const timing = { duration: FLIGHT_TIME, delay, easing: "ease-out", fill: "backwards" };
  card.animate([{ translate: away, opacity: 0 }, { opacity: 1, offset: 0.15 }, { translate: "0 0" }], timing);
}

// Each turn since the person's last has a table of its own. Any click or key skips the rest.
async function showTurns() {
  const [main, felt, lines] = [one("main"), one("#felt"), all("#news li")];
  const stage = document.createElement("div");
  const stop = (stopShowing = () => {
    stopShowing = null;
    stage.remove();
    main.classList.remove("showing");
    fitMelds();
    for (const line of lines) line.classList.remove("to-come");
  });
  stage.className = "stage";
  felt.append(stage);
  main.classList.add("showing");
  for (const line of lines) line.classList.add("to-come");
  for (const frame of all("template.frame")) {
    stage.replaceChildren(frame.content.cloneNode(true));
    fitMelds();
    const line = lines.find((each) => each.dataset.turn === frame.dataset.turn);
    line?.classList.remove("to-come");
    line?.scrollIntoView({ block: "nearest" });
    const mover = one(".moving", stage);
    const isOwn = mover.matches(".hand");
    const taken = !isOwn && one(".backs .card:last-child, .card", mover);
    if (taken) fly(taken, one(mover.matches(".took-stock") ? ".stock" : ".pile", stage), 0);
    for (const card of all(".played", stage)) fly(card, mover, isOwn ? 0 : FLIGHT_TIME);
    await pause(isOwn ? FLIGHT_TIME : TURN_TIME);
    if (stopShowing !== stop) return;
  }
  stop();
}

function showAnswer() {
  fitMelds();
  if (one("#answer[data-poll]")) setTimeout(() => enqueue(refresh), 200);
}

// After a wait, or after another tab has had the table.
async function refresh() {
  const [response, page] = await fetchPage(location.href);
  if (response.status === 403) return tell(CLOSED);
  const isSame = stepOf(page) === stepOf(document) && one("#answer", page) && one("#answer");
  if (page.title !== document.title || !(stepOf(page) || isSame)) return location.reload();
  if (isSame) {
    one("#answer").replaceWith(one("#answer", page));
    one("#announcer").textContent = one("#answer h2") ? one("#answer").textContent : "";
    showAnswer();
  } else if (stepOf(page) !== stepOf(document) || one("[data-poll]")) {
    carryEdits(page);
    replaceMain(page);
  }
}

// A browser won't send a file that was changed after it was chosen.
async function fileTrouble(limit) {
  for (const input of all("[type=file]")) {
    const [file] = input.files;
    if (file?.size > limit) return `A file may have ${limit.toLocaleString("en")} bytes.`;
    try {
      await file?.arrayBuffer();
    } catch {
      input.value = "";
      return `${file.name} has changed since you chose it. Choose it again.`;
    }
  }
}

async function send(order, isQuiet = false, isTyping = false) {
  const form = one("main form");
  const trouble = await fileTrouble(Number(form.dataset.limit));
  if (trouble) return tell(trouble);
  const body = new FormData(form);
  body.set("order", order);
  const [response, page] = await fetchPage(form.action, { method: "POST", body });
  if (!one("main", page)) return response.ok ? location.assign(response.url) : tell(CLOSED);
  // What was chosen and typed stays as it is, so that it can be put right.
  if (response.status >= REFUSED || response.status === 413) return isTyping || tell(one("#notice", page).textContent);
  if (response.url !== location.href.split("#")[0] || page.title !== document.title) return location.assign(response.url);
  if (!(order === "text" && response.ok)) carryEdits(page);
  if (!(isQuiet && response.ok)) return replaceMain(page, ["hint", "sort"].includes(order));
  if (stepOf(page)) one("[name=step]").value = stepOf(page);
  one("#notice").textContent = "";
  await released; // or a button would change in the middle of a click on it
  const box = one("textarea");
  const wasTyping = box === document.activeElement;
  for (const part of all("[data-live]")) {
    const next = page.getElementById(part.id);
    if (next && !next.isEqualNode(part)) part.replaceWith(next);
  }
  fitMelds();
  if (wasTyping && !box.isConnected) {
    one("textarea").focus();
    one("textarea").setSelectionRange(box.selectionStart, box.selectionEnd);
  }
}

const isRepeatable = (order) => /^(put|place|keep)/.test(order);

addEventListener("submit", (event) => {
  event.preventDefault();
  const order = event.submitter.value;
  clearTimeout(typing);
  if (isRepeatable(order)) return enqueue(() => send(order, order === "keep" && !stepOf(document)));
  if (isMoving) return;
  isMoving = true;
  enqueue(() => send(order)).then(() => (isMoving = false));
});

// The second half of a double click would land on whatever the first half brought.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail < 2) stopShowing?.();
  if (event.detail > 1 && button && !isRepeatable(button.value)) event.preventDefault();
});

addEventListener("change", (event) => {
  clearTimeout(typing);
  if ("keep" in event.target.dataset) enqueue(() => send("keep", true));
});

let typing;
addEventListener("input", (event) => {
  clearTimeout(typing);
  if (event.target.matches("input[data-keep]:not([type])"))
    typing = setTimeout(() => enqueue(() => send("keep", true, true)), 400);
});

addEventListener("pointerdown", () => {
  const up = new Promise((done) => addEventListener("pointerup", () => setTimeout(done), { once: true }));
  released = Promise.race([up, pause(500)]);
});

function neighbour(from, key) {
  const controls = all(CONTROLS).filter((each) => each.checkVisibility?.() ?? true);
  const across = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (across) return controls[controls.indexOf(from) + across];
  const down = { ArrowUp: -1, ArrowDown: 1 }[key];
  const here = from.getBoundingClientRect();
  const distance = (each) => {
    const there = each.getBoundingClientRect();
    const rise = (there.top - here.top) * down;
    return rise > here.height / 2 ? 3 * rise + Math.abs(there.left - here.left) : Infinity;
  };
  return controls.filter((each) => distance(each) < Infinity).sort((a, b) => distance(a) - distance(b))[0];
}

addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  stopShowing?.();
  if (target.matches("select, textarea, input:not([type=checkbox])")) return;
  const button = all("[data-key]").find((each) => each.dataset.key === key.toUpperCase());
  const next = key.startsWith("Arrow") && target.matches(CONTROLS) && neighbour(target, key);
  if (event.repeat && (button || key === "Enter")) event.preventDefault();
  else if (button) button.click();
  else if (next || (key === "Enter" && target.name === "card")) {
    event.preventDefault();
    next ? next.focus() : target.click();
  }
});

addEventListener("resize", fitMelds);
addEventListener("beforeunload", (event) => editedBox() && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", () => document.hidden || !stepOf(document) || enqueue(refresh));
showAnswer();
