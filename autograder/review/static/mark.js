// The marking page's keys. The server holds every mark; these files only ask, show and send.

import { act, busy, dropWaiting } from "./actions.js";
import { COLUMNS, drawSoon, load, loadNames, showAnswers, showing, targets, view } from "./answers.js";
import { $, $$, ask, complain, isShortcut, settle } from "./common.js";
import { comment, editor, reload, repeat, reuse, save, saveComment, showPanel, toggle, unsaved } from "./panel.js";

const WATCH_SECONDS = 10;

// Any change of what the keys would mark goes through here, so that a comment is saved first.
async function change(how) {
  await saveComment();
  await how();
  showPanel();
  $("#nothing").hidden = view.answers.length > 0;
  $("#nothing").textContent = !view.total ? "There is no answer to mark."
    : view.left ? "Every answer that still needs a mark is open in another window. Enter looks again."
    : "The arrow keys go through the marked answers.";
}

function go(step, shown) {
  return change(async () => {
    view.whole = false;
    await load(step, shown);
    if (!view.answers.length) dropWaiting();
  });
}

async function next() {
  await saveComment();
  if (!$("#finished").hidden) return $("#finished a").click();
  await go("next");
}

// Moving on from a selection that was marked lets it go, so the next key marks only the next figure.
function point(at) {
  return change(() => {
    if (view.marked) view.selected.clear();
    Object.assign(view, { cursor: at, marked: false });
  });
}

function moveCursor(by) {
  const to = view.cursor + by;
  if (view.answers[to]) return point(to);
  if (Math.abs(by) === 1) return go(by > 0 ? "forward" : "back");
}

function select(answers) {
  return change(() => Object.assign(view, { selected: new Set(answers.map((answer) => answer.alias)), marked: false }));
}

function selectOne() {
  const flipped = (answer, at) => view.selected.has(answer.alias) !== (at === view.cursor);
  return view.many && select(view.answers.filter(flipped));
}

function manyOrOne() {
  const here = view.answers[view.cursor];
  if ($("main").dataset.plot !== "true") return;
  Object.assign(view, { many: !view.many, enlarged: false });
  return change(async () => {
    view.selected.clear();
    view.whole = false;
    if (view.many) await load(view.left ? "next" : "forward", []);
    else await load("stay", here && [here.alias]);
  });
}

async function choose(button) {
  await saveComment();
  if (button) await settle(button).finally(reload);
}

const keys = {
  Enter: next,
  ArrowRight: () => moveCursor(1),
  ArrowLeft: () => moveCursor(-1),
  ArrowDown: () => moveCursor(COLUMNS),
  ArrowUp: () => moveCursor(-COLUMNS),
  " ": selectOne,
  s: () => view.many && select(view.answers.filter((answer) => answer.status === "unmarked" && !answer.stale)),
  Escape: () => (view.enlarged ? keys.e() : select([])),
  e: () => change(() => (view.enlarged = !view.enlarged)),
  g: () => saveComment().then(manyOrOne),
  w: () => !view.many && change(() => ((view.whole = !view.whole), load("stay"))),
  r: () => repeat().then(() => (view.many ? null : next())),
  0: () => save(() => []),
  a: () => save(() => view.rubric.filter((item) => item.points > 0).map((item) => item.id)),
  u: () => save(() => null),
  k: () => targets().some((answer) => answer.stale) && save((answer) => answer.items),
  t: () => $("#together").click(),
};
for (let digit = 1; digit <= 9; digit++) keys[digit] = () => toggle(digit - 1);
[..."xyz"].forEach((key, at) => (keys[key] = () => choose($$(".dispute:first-child button")[at])));

function press(key) {
  // Until the next answer is on show, a typed comment would go to the wrong student.
  if (/^(Enter|Arrow.*|[ segwr])$/.test(key)) comment.readOnly = true;
  act(keys[key]);
}

// The share of the pane's height by which each key scrolls a single answer.
const scrolls = { ArrowDown: 0.15, ArrowUp: -0.15, PageDown: 0.9, PageUp: -0.9, " ": 0.9 };

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (target === comment && (key === "Escape" || (key === "Enter" && !event.shiftKey))) {
    event.preventDefault();
    return comment.blur();
  }
  // Enter and Space still work a link or button that was reached with Tab.
  if (!isShortcut(event) || (["Enter", " "].includes(key) && target.closest("a, button, summary, input"))) return;
  const shifted = event.shiftKey && /^Digit([1-9])$/.exec(event.code);
  const scrolling = key.startsWith("Page") || !view.many || (view.enlarged && key !== " ");
  if (scrolls[key] && scrolling) $("#answers").scrollBy(0, scrolls[key] * $("#answers").clientHeight);
  else if (keys[key]) press(key);
  else if (shifted) act(() => reuse(shifted[1] - 1));
  else if (key === "c") comment.focus();
  else return;
  event.preventDefault();
});

addEventListener("click", ({ target, detail }) => {
  const control = target.closest("button, summary, #together");
  const tile = target.closest(".many:not(.enlarged) .answer");
  if (control?.dataset.key) press(control.dataset.key);
  else if (control?.dataset.decision) act(() => choose(control));
  else if (tile && !target.closest("a")) {
    const at = $$(".answer").indexOf(tile);
    act(() => point(at).then(detail > 1 ? () => selectOne().then(keys.e) : selectOne));
  }
  if (detail && !editor.open) control?.blur();
});

addEventListener("beforeunload", (event) => {
  if (unsaved()) event.preventDefault();
});
addEventListener("pagehide", () => {
  const headers = { "Content-Type": "application/json" };
  fetch("watch", { method: "POST", headers, body: JSON.stringify(showing([])), keepalive: true });
});

async function watch() {
  const { states, ...progress } = await ask("watch", showing());
  Object.assign(view, progress);
  const same = ({ student, digest, revisions }) => `${states[student]}` === `${[digest, revisions[student]]}`;
  if (view.answers.every(same)) return showAnswers();
  // Keys that were pressed meanwhile were meant for what was on show.
  throw new Error(`This changed elsewhere, and is now shown as it stands.${await reload()}`);
}

const watchIfIdle = () => busy() || act(watch);
setInterval(watchIfIdle, 1000 * WATCH_SECONDS);
addEventListener("focus", watchIfIdle);
addEventListener("pageshow", ({ persisted }) => persisted && watchIfIdle());

act(async () => {
  const asked = location.hash ? { shown: [location.hash.slice(1)], many: false } : history.state;
  view.many = asked?.many ?? $("main").dataset.plot === "true";
  if (asked) await go("stay", asked.shown);
  if (!view.answers.length) await go("next");
  if (!view.answers.length && !view.left) await go("forward");
  if ($("#model")) drawSoon($("#model"));
  loadNames();
});
