// The marking page. The server holds every mark; this file only asks, shows and sends.

import { $, ask, complain, drawFigures, isShortcut } from "./desk.js";

const comment = $("#comment");
const editor = $("#editor");
let queue = [];
let at = 0;
let answer = null;
let whole = false;
let offered = [];
let typingTimer;

// Actions run strictly in turn, so keys typed ahead reach the answer that they were meant for.
// After a failure, those still waiting are dropped.
const actions = [];

async function act(action) {
  if (actions.push(action) > 1) return;
  document.body.ariaBusy = true;
  try {
    for (; actions.length; actions.shift()) await actions[0]();
  } catch (error) {
    complain(error.message);
  }
  actions.length = 0;
  comment.readOnly = false;
  document.body.ariaBusy = false;
}

const unsaved = () => answer && comment.value.trim() !== answer.comment;

function fetchAnswer(index, all) {
  const query = new URLSearchParams({ student: queue[index].student, ...(all && { whole: 1 }) });
  return ask(`answer?${query}`);
}

async function show(index, all = false) {
  answer = await fetchAnswer(index, all);
  [at, whole] = [index, all];
  history.replaceState(null, "", `#${queue[at].alias}`);
  $("#student").href = answer.page;
  $("#student .alias").textContent = `Student ${queue[at].alias.slice(0, 5)}`;
  $("#student .name").textContent = queue[at].name;
  $("#position").textContent = `${at + 1} of ${queue.length}`;
  $("#answer").innerHTML = answer.html;
  $("#answer").scrollTop = 0;
  ($("#answer .found") ?? $("#answer .added"))?.scrollIntoView({ block: "center" });
  comment.value = answer.comment;
  const twins = Object.keys(answer.revisions).length - 1;
  $("#twins").hidden = !twins;
  $("#twins span").textContent = `Also mark ${twins} identical answer${twins > 1 ? "s" : ""}`;
  showRubric();
  showComments();
  showMark();
  const holder = $("#answer [data-draw]");
  if (holder) drawSoon(holder);
}

// One run at a time, and only for an answer that is still on show: paging past starts none.
let drawing = Promise.resolve();

function drawSoon(holder) {
  drawing = drawing.then(async () => {
    if (holder.isConnected) await drawFigures(holder, holder.dataset.draw);
    const next = nextWaiting();
    if (!holder.isConnected || next < 0) return;
    const ahead = document.createElement("template");
    ahead.innerHTML = (await fetchAnswer(next)).html;
    const url = ahead.content.querySelector("[data-draw]")?.dataset.draw;
    if (url) await ask(url);
  }).catch(() => {}); // Drawing ahead is only a convenience. Its failure shows on arrival.
}

function showRubric() {
  $("#rubric").replaceChildren(...answer.rubric.map((item, index) => {
    const row = $("#item").content.cloneNode(true);
    row.querySelector("kbd").textContent = index < 9 ? index + 1 : "·";
    row.querySelector(".text").innerHTML = item.html;
    row.querySelector("b").textContent = item.points < 0 ? `−${-item.points}` : `+${item.points}`;
    row.querySelector(".choose").onclick = () => act(() => toggle(index));
    row.querySelector(".edit").onclick = () => edit(item);
    return row;
  }));
}

function showComments() {
  // A comment keeps its key, however often it comes to be used.
  offered = [...new Set([...offered.filter((c) => answer.comments.includes(c)), ...answer.comments])];
  $("#comments").replaceChildren(...offered.map((text, index) => {
    const button = Object.assign(document.createElement("button"), { title: text });
    const key = Object.assign(document.createElement("kbd"), { textContent: `⇧${index + 1}` });
    button.append(...(index < 9 ? [key, " "] : []), text);
    button.onclick = () => act(() => reuse(index));
    return button;
  }));
}

function showMark() {
  const waiting = answer.status === "unmarked";
  queue[at].waiting = waiting;
  $("#score").textContent = waiting && !answer.stale ? "–" : answer.score;
  const label = waiting ? "Not marked" : answer.status === "blank" ? "Blank" : "Saved";
  Object.assign($("#saved"), { textContent: label, className: waiting ? "tag" : "tag correct" });
  $("#stale").hidden = !answer.stale || answer.overridden;
  $("#overridden").hidden = !answer.overridden;
  document.querySelectorAll(".choose").forEach((button, index) => {
    button.ariaPressed = Boolean(answer.items?.includes(answer.rubric[index].id));
  });
  const left = queue.filter((place) => place.waiting).length;
  $("#left").textContent = `${left} left to mark`;
  Object.assign($("#progress"), { max: queue.length, value: queue.length - left });
  $("#finished").hidden = left > 0;
}

async function save(items) {
  const { student } = queue[at];
  const text = comment.value.trim();
  const revisions = $("#together").checked ? answer.revisions : { [student]: answer.revisions[student] };
  let saved;
  try {
    saved = await ask("answer", { student, revisions, digest: answer.digest, items, comment: text });
  } catch (error) {
    // Show what is stored now, and keep what was typed where it can be copied.
    const typed = unsaved() ? ` Your comment was: ${comment.value.trim()}` : "";
    await show(at, whole).catch(() => {});
    throw new Error(`Not saved. ${error.message}${typed}`);
  }
  complain("");
  const all = { ...answer.revisions, ...saved.revisions };
  Object.assign(answer, saved, { items, comment: text, revisions: all });
  for (const place of queue) {
    if (Object.hasOwn(saved.revisions, place.student)) place.waiting = saved.status === "unmarked";
  }
  showMark();
}

async function saveComment() {
  clearTimeout(typingTimer);
  if (unsaved()) await save(answer.items);
}

async function toggle(index) {
  const id = answer.rubric[index]?.id;
  const items = answer.items ?? [];
  if (id) await save(items.includes(id) ? items.filter((each) => each !== id) : [...items, id]);
}

async function reuse(index) {
  if (!offered[index] || comment.value.includes(offered[index])) return;
  comment.value = `${comment.value.trim()}\n\n${offered[index]}`.trim();
  await saveComment();
}

async function go(index, all) {
  await saveComment();
  if (queue[index]) await show(index, all);
}

function nextWaiting() {
  const later = queue.findIndex((place, index) => index > at && place.waiting);
  return later >= 0 ? later : queue.findIndex((place, index) => index < at && place.waiting);
}

async function next() {
  await saveComment();
  if (!$("#finished").hidden) return $("#finished a").click();
  await go(nextWaiting());
}

function edit(item) {
  const form = editor.querySelector("form");
  form.elements.text.value = item.text ?? "";
  form.elements.points.value = item.points ?? "";
  form.onreset = () => editor.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    const { text, points } = Object.fromEntries(new FormData(form));
    editor.close();
    act(async () => {
      await saveComment();
      const changed = { id: item.id, revision: item.revision, text, points: Number(points) };
      await ask("rubric", changed).finally(() => show(at, whole));
    });
  };
  editor.showModal();
}

const keys = {
  Enter: next,
  ArrowRight: () => go(at + 1),
  ArrowLeft: () => go(at - 1),
  0: () => save([]),
  a: () => save(answer.rubric.filter((item) => item.points > 0).map((item) => item.id)),
  u: () => save(null),
  k: () => answer.stale && save(answer.items),
  w: () => go(at, !whole),
  t: () => $("#together").click(),
};
for (let digit = 1; digit <= 9; digit++) keys[digit] = () => toggle(digit - 1);

function press(key) {
  // Until the next answer is on show, a typed comment would go to the wrong student.
  if (["Enter", "ArrowRight", "ArrowLeft", "w"].includes(key)) comment.readOnly = true;
  act(keys[key]);
}

addEventListener("keydown", (event) => {
  if (!answer) return;
  if (event.target === comment && (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey))) {
    event.preventDefault();
    return comment.blur();
  }
  // Enter still works a link or button that was reached with Tab.
  if (!isShortcut(event) || (event.key === "Enter" && event.target.closest("a, button, summary"))) return;
  const shifted = event.shiftKey && /^Digit([1-9])$/.exec(event.code);
  if (keys[event.key]) press(event.key);
  else if (shifted) act(() => reuse(shifted[1] - 1));
  else if (event.key === "c") comment.focus();
  else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const control = event.target.closest("button, summary, #together");
  if (control?.dataset.key) press(control.dataset.key);
  if (event.detail && !editor.open) control?.blur();
});
addEventListener("beforeunload", (event) => {
  if (unsaved()) event.preventDefault();
});
editor.onclose = () => document.activeElement.blur();
$("#add").onclick = () => edit({});
comment.onblur = () => act(saveComment);
comment.oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => act(saveComment), 700);
};

if ($("#model")) drawFigures($("#model"), "model");
act(async () => {
  queue = await ask("queue");
  if (!queue.length) throw new Error("There is no answer to mark yet.");
  const asked = queue.findIndex((place) => `#${place.alias}` === location.hash);
  await show(asked >= 0 ? asked : Math.max(0, queue.findIndex((place) => place.waiting)));
});
