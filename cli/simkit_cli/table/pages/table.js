"use strict";
// The server draws every page. This only sends its forms, and puts the answers in place.
const REFUSED = 422;
const CLOSED = "The table does not answer. Every step was saved: start it again with `simkit table`.";
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const stepOf = (page) => one("[name=step]", page)?.value;
const CONTROLS = "main :is(button:not(.spoken), input[name=card])";

// Requests go one after another, so each knows the step that the last one led to.
let queue = Promise.resolve();
let isMoving = false;
const enqueue = (work) => (queue = queue.then(work).catch(() => tell(CLOSED)));

function tell(text) {
  const notice = one("#notice") ?? one("#answer p");
  notice.textContent = text;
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

function replaceMain(page) {
  const focused = document.activeElement;
  const place = all("input[name=card]").indexOf(focused);
  const opened = all("details[open]").map((details) => details.id);
  const news = one("#news")?.textContent;
  one("main").replaceWith(one("main", page));
  for (const details of all("details")) details.open = opened.includes(details.id);
  const isNews = news !== one("#news")?.textContent;
  one("main").classList.toggle("moved", isNews);
  const hand = all("input[name=card]");
  const same = all(CONTROLS).find((each) => each.name === "order" && each.value === focused.value);
  const next = (place < 0 && same) || hand[Math.min(Math.max(place, 0), hand.length - 1)];
  (next ?? one(".bar button"))?.focus({ preventScroll: true });
  const spoken = [isNews && one("#news"), one("#answer"), one("#prompt")];
  one("#announcer").textContent = spoken.map((part) => part?.textContent ?? "").join(" ");
  showAnswer();
}

function showAnswer() {
  if (one("#answer[data-poll]")) setTimeout(() => enqueue(refresh), 200);
  if (one("#answer h2")) one("#answer").scrollIntoView({ block: "nearest" });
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

async function send(order, isQuiet = false) {
  const form = one("main form");
  const trouble = await fileTrouble(Number(form.dataset.limit));
  if (trouble) return tell(trouble);
  const body = new FormData(form);
  body.set("order", order);
  const [response, page] = await fetchPage(form.action, { method: "POST", body });
  if (!one("main", page)) return response.ok ? location.assign(response.url) : tell(CLOSED);
  // What was chosen and typed stays as it is, so that it can be put right.
  if (response.status >= REFUSED || response.status === 413) return tell(one("#notice", page).textContent);
  if (response.url !== location.href.split("#")[0] || page.title !== document.title) return location.assign(response.url);
  if (!(order === "text" && response.ok)) carryEdits(page);
  if (!(isQuiet && response.ok)) return replaceMain(page);
  one("[name=step]").value = stepOf(page);
  one("#notice").textContent = "";
  const box = one("textarea");
  const wasTyping = box === document.activeElement;
  for (const part of ["#answer", "textarea", "#behind", "#false-scores"]) one(part)?.replaceWith(one(part, page));
  if (wasTyping) {
    one("textarea").focus();
    one("textarea").setSelectionRange(box.selectionStart, box.selectionEnd);
  }
}

const isRepeatable = (order) => /^(put|place|keep)/.test(order);

addEventListener("submit", (event) => {
  event.preventDefault();
  const order = event.submitter.value;
  if (isRepeatable(order)) return enqueue(() => send(order));
  if (isMoving) return;
  isMoving = true;
  enqueue(() => send(order)).then(() => (isMoving = false));
});

// The second half of a double click would land on whatever the first half brought.
addEventListener("click", (event) => {
  const button = event.target.closest("button");
  if (event.detail > 1 && button && !isRepeatable(button.value)) event.preventDefault();
});

addEventListener("change", (event) => {
  if ("keep" in event.target.dataset) enqueue(() => send("keep", true));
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

addEventListener("beforeunload", (event) => editedBox() && event.preventDefault());
addEventListener("pageshow", (event) => event.persisted && location.reload());
document.addEventListener("visibilitychange", () => document.hidden || !stepOf(document) || enqueue(refresh));
showAnswer();
