// A student's page. After each change it is read again, keeping whatever is typed in other forms.

import { $, $$, ask, complain, drawFigures, request, settle } from "./common.js";

const typedIn = (field) =>
  field.type === "checkbox" ? field.checked !== field.defaultChecked : field.value !== field.defaultValue;

// `sent` is the form that the server has just seen, and `saved` says whether it took it.
async function refresh(sent, saved) {
  const text = await (await request(location.pathname)).text();
  const page = new DOMParser().parseFromString(text, "text/html");
  const focused = document.activeElement;
  for (const form of $$("form")) {
    const fresh = page.getElementById(form.id);
    const typed = $$("input, textarea", form).filter(typedIn);
    const inUse = typed.length || (!sent && form.contains(focused));
    if (!fresh || !inUse || (form === sent && saved)) continue;
    // A form that was not sent must still be refused if what it was typed over has changed.
    if (form !== sent) fresh.replaceWith(form);
    else for (const field of typed) fresh.elements[field.name].replaceWith(field);
  }
  for (const { id } of $$("#results details[open]")) page.getElementById(id)?.setAttribute("open", "");
  $("#results").replaceWith($("#results", page));
  if ($("#notebook").dataset.attempt !== $("#notebook", page).dataset.attempt) {
    $("#notebook").replaceWith($("#notebook", page));
  }
  focused.focus();
}

async function send(change, form) {
  document.body.ariaBusy = true;
  const failure = await change.then(() => null, (error) => error);
  complain(failure ? `Not saved. ${failure.message}` : "");
  await refresh(form, !failure).catch((error) => failure ?? complain(error.message));
  document.body.ariaBusy = false;
}

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.value === "" ? null : Number(field.value);
  return field.value;
}

addEventListener("submit", (event) => {
  event.preventDefault();
  const form = event.target;
  const typed = Object.fromEntries($$("input, textarea", form).map((field) => [field.name, valueOf(field)]));
  const confirm = event.submitter?.name === "confirm";
  send(ask(form.dataset.url, { ...JSON.parse(form.dataset.seen), ...typed, confirm }), form);
});

addEventListener("click", ({ target }) => {
  if (target.closest("[data-decision]")) send(settle(target.closest("[data-decision]")));
  if (target.id === "draw") drawFigures($("#cells"));
});

addEventListener("beforeunload", (event) => {
  if ($$("input, textarea").some(typedIn)) event.preventDefault();
});

async function findLines(url) {
  const said = await ask(url, {}).then(() => refresh()).then(() => "", (error) => error.message);
  for (const note of $$("[data-search]")) note.textContent = said;
}

if ($("[data-search]")) findLines($("[data-search]").dataset.search);
