// The rubric and the comment of the answers that are being marked, and saving them.

import { act } from "./actions.js";
import { isWaiting, load, showAnswers, targets, view } from "./answers.js";
import { $, $$, ask, complain, make } from "./common.js";

export const comment = $("#comment");
export const editor = $("#editor");
let stored = ""; // What the box held when it was last filled or saved.
let kept = new Map(); // Where the targets' comments differ, the box adds to each one's own.
let offered = [];
let last = null;
let typingTimer;

export const unsaved = () => comment.value.trim() !== stored;
const has = (answer, item) => Boolean(answer.items?.includes(item.id));
const paragraphs = (...parts) => parts.filter(Boolean).join("\n\n");

export function showPanel() {
  const chosen = targets();
  const shared = new Set(chosen.map((answer) => answer.comment)).size === 1;
  kept = new Map(shared ? [] : chosen.map((answer) => [answer.alias, answer.comment]));
  comment.value = stored = shared ? chosen[0].comment : "";
  $("#rubric").replaceChildren(...view.rubric.map(rubricRow));
  showMark();
}

function rubricRow(item, index) {
  const row = $("#item").content.cloneNode(true);
  $("kbd", row).textContent = index < 9 ? index + 1 : "·";
  $(".text", row).innerHTML = item.html;
  $("b", row).textContent = item.points < 0 ? `−${-item.points}` : `+${item.points}`;
  $(".choose", row).onclick = () => act(() => toggle(index));
  $(".edit", row).onclick = () => edit(item);
  return row;
}

export function showMark() {
  const chosen = targets();
  const one = chosen.length === 1 && chosen[0];
  const scores = new Set(chosen.map((each) => (each.status === "unmarked" && !each.stale ? "–" : each.score)));
  $("#score").textContent = scores.size === 1 ? [...scores][0] : "–";
  if (chosen.length) $("#out-of").textContent = chosen[0].out_of;
  const waiting = !chosen.length || chosen.some(isWaiting);
  const saved = one.status === "blank" ? "Blank" : one.marker ? `Marked by ${one.marker}` : "Saved";
  const label = chosen.length > 1 ? `${chosen.length} selected` : waiting ? "Not marked" : saved;
  Object.assign($("#saved"), { textContent: label, className: waiting ? "tag" : "tag correct" });
  $("#disputes").innerHTML = one.disputes ?? "";
  $("#stale").hidden = !chosen.some((answer) => answer.stale && !answer.overridden);
  $("#overridden").hidden = !chosen.some((answer) => answer.overridden);
  $$(".choose").forEach((button, index) => {
    const given = chosen.filter((answer) => has(answer, view.rubric[index])).length;
    button.ariaPressed = given && given < chosen.length ? "mixed" : given > 0;
  });
  const twins = chosen.reduce((sum, answer) => sum + Object.keys(answer.revisions).length - 1, 0);
  $("#twins").hidden = !twins;
  $("#twins span").textContent = `Also mark ${twins} identical answer${twins > 1 ? "s" : ""}`;
  showComments();
  showAnswers();
}

function showComments() {
  // A comment keeps its key, however often it comes to be used.
  offered = [...new Set([...offered.filter((text) => view.comments.includes(text)), ...view.comments])];
  $("#comments").replaceChildren(...offered.map((text, index) => {
    const button = make("button", { title: text, onclick: () => act(() => reuse(index)) });
    button.append(...(index < 9 ? [make("kbd", { textContent: `⇧${index + 1}` }), " "] : []), text);
    return button;
  }));
}

// `itemsOf` gives each target's new items. Without `confirm`, an outdated mark stays outdated.
export async function save(itemsOf, confirm = true) {
  const chosen = targets();
  const text = comment.value.trim();
  if (!chosen.length) return;
  const marks = chosen.map((answer) => {
    const { student, digest, revisions } = answer;
    return {
      student, digest, confirm,
      revisions: $("#together").checked ? revisions : { [student]: revisions[student] },
      items: itemsOf(answer),
      comment: paragraphs(kept.get(answer.alias), text),
    };
  });
  const { marks: saved, ...progress } = await ask("marks", marks).catch(async (error) => {
    const note = await reload().catch(() => "");
    throw new Error(`Not saved. ${error.message}${note}`);
  });
  complain("");
  stored = text;
  Object.assign(view, progress, { marked: true });
  chosen.forEach((answer, at) => {
    Object.assign(answer, saved[at], { revisions: { ...answer.revisions, ...saved[at].revisions } });
  });
  if (marks[0].items) last = { items: marks[0].items, text };
  showMark();
}

// Shows what is stored now. What is being typed stays in the box, unless its answer has gone.
export async function reload() {
  const before = targets().map((answer) => answer.alias).join();
  await load("stay");
  const [typed, old] = [unsaved() && comment.value, stored];
  const { selectionStart, selectionEnd } = comment;
  showPanel();
  if (typed === false) return "";
  if (targets().map((answer) => answer.alias).join() !== before) return ` Your comment was: ${typed}`;
  Object.assign(comment, { value: typed, selectionStart, selectionEnd });
  return stored === old ? "" : ` Your comment is still in the box, and will replace this one: ${stored}`;
}

export async function saveComment() {
  clearTimeout(typingTimer);
  if (unsaved()) await save((answer) => answer.items, false);
}

export async function toggle(index) {
  const item = view.rubric[index];
  if (!item) return;
  const give = !targets().every((answer) => has(answer, item));
  await save(({ items }) => [...(items ?? []).filter((id) => id !== item.id), ...(give ? [item.id] : [])]);
}

export async function reuse(index) {
  if (!offered[index] || comment.value.includes(offered[index])) return;
  comment.value = paragraphs(comment.value.trim(), offered[index]);
  await saveComment();
}

export async function repeat() {
  if (!last) throw new Error("You have given no mark on this page yet, so there is none to repeat.");
  const { items, text } = last;
  if (!comment.value.includes(text)) comment.value = paragraphs(comment.value.trim(), text);
  await save(() => items);
}

function edit(item) {
  const form = $("form", editor);
  const send = (more) => {
    const { text, points } = Object.fromEntries(new FormData(form));
    editor.close();
    act(async () => {
      await saveComment();
      const changed = { id: item.id, revision: item.revision, text, points: Number(points), ...more };
      await ask("rubric", changed).finally(reload);
    });
  };
  form.elements.text.value = item.text ?? "";
  form.elements.points.value = item.points ?? "";
  form.onreset = () => editor.close();
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  $("#delete").hidden = !item.id;
  $("#delete").onclick = () => confirm("Take this item off every mark that has it?") && send({ delete: true });
  editor.showModal();
}

editor.onclose = () => document.activeElement.blur();
$("#add").onclick = () => edit({});
$("#together").onchange = showMark;
comment.onblur = () => act(saveComment);
comment.oninput = () => {
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => act(saveComment), 700);
};
