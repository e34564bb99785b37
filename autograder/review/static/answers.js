// The answers on show: one, or many figures side by side. The server chooses which.

import { $, $$, ask, drawFigures } from "./common.js";

export const COLUMNS = 3;
const MANY = 9;
const WINDOW = crypto.randomUUID();

export const view = {
  answers: [], rubric: [], comments: [], left: 0, total: 0,
  many: false, enlarged: false, whole: false, cursor: 0, selected: new Set(), marked: false,
};
let names = {};

export const showing = (shown = view.answers.map((answer) => answer.alias)) => ({ window: WINDOW, shown });
export const isWaiting = (answer) => answer.status === "unmarked" || Boolean(answer.disputes);

// Those that a key marks. An enlarged figure is marked alone.
export function targets() {
  const selected = !view.enlarged && view.selected.size;
  return view.answers.filter((answer, at) => (selected ? view.selected.has(answer.alias) : at === view.cursor));
}

export async function load(step, shown) {
  const count = view.many ? MANY : 1;
  Object.assign(view, await ask("move", { ...showing(shown), step, count, whole: view.whole }));
  if (step !== "stay") view.selected.clear();
  const cursor = step === "stay" ? view.cursor : step === "back" ? count : 0;
  view.cursor = Math.max(0, Math.min(cursor, view.answers.length - 1));
  // In the state and not the address, which may be passed to a second marker.
  history.replaceState({ ...showing(), many: view.many }, "", location.pathname);
  $("#answers").replaceChildren(...view.answers.map(article));
  showAnswers();
  $("#answers").scrollTop = 0;
  if (!view.many) ($("#answers .found") ?? $("#answers .added"))?.scrollIntoView({ block: "center" });
  $$("#answers [data-draw]").forEach(drawSoon);
}

function article(answer) {
  const made = $("#answer").content.firstElementChild.cloneNode(true);
  $(".student-link", made).href = answer.page;
  $(".alias", made).textContent = `Student ${answer.alias.slice(0, 5)}`;
  $(".position", made).textContent = answer.outside ? "" : `${answer.position} of ${view.total}`;
  $(".elsewhere-open", made).hidden = !answer.elsewhere;
  $(".outside", made).hidden = !answer.outside;
  $(".body", made).innerHTML = answer.html;
  return made;
}

export function showAnswers() {
  document.body.classList.toggle("many", view.many);
  document.body.classList.toggle("enlarged", view.enlarged);
  $$("#answers .answer").forEach((made, at) => {
    const answer = view.answers[at];
    const copies = $("#together").checked ? Object.keys(answer.revisions).length : 1;
    $(".name", made).textContent = names[answer.student] || answer.student;
    $(".copies", made).textContent = copies > 1 ? `×${copies}` : "";
    const waiting = answer.disputes ? "Disputed" : answer.stale ? "Changed" : "";
    const mark = isWaiting(answer) ? waiting : `${answer.score} / ${answer.out_of}`;
    Object.assign($(".mark", made), { textContent: mark, hidden: !mark, className: `tag mark ${waiting ? "warn" : answer.status}` });
    made.classList.toggle("cursor", at === view.cursor);
    made.classList.toggle("selected", view.selected.has(answer.alias));
  });
  $("#left").textContent = `${view.left} left to mark`;
  Object.assign($("#progress"), { max: view.total, value: view.total - view.left });
  $("#finished").hidden = view.left > 0;
}

// One run at a time, and only for an answer that is still on show: paging past starts none.
let drawing = Promise.resolve();

export function drawSoon(holder) {
  drawing = drawing.then(() => holder.isConnected && drawFigures(holder));
}

export async function loadNames() {
  names = await ask("names");
  showAnswers();
}
