// What every page shares: talking to the server, names, and drawing and enlarging figures.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];
export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

export async function request(url, body) {
  const headers = {
    "Content-Type": "application/json",
    "X-Author": encodeURIComponent(sessionStorage.author ?? ""),
  };
  const post = { method: "POST", headers, body: JSON.stringify(body) };
  const response = await fetch(url, body && post).catch(() => {
    throw new Error("linmod review has stopped. Start it again and open the address that it prints.");
  });
  if (response.ok) return response;
  throw new Error(await response.text());
}

export const ask = async (url, body) => (await request(url, body)).json();
export const settle = ({ dataset }) => ask(dataset.settle, { decision: dataset.decision });

export function complain(message) {
  $("#problem").textContent = message;
  $("#problem").hidden = !message;
}

export function isShortcut(event) {
  const typing = event.target.closest("textarea, input:not([type=checkbox]), dialog");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey);
}

// Fills each [data-cell] of the holder. Errors are shown for those that are [data-wanted].
export async function drawFigures(holder) {
  const note = make("p", { className: "note", textContent: "Running the notebook to draw…" });
  holder.prepend(note);
  try {
    const { figures, errors } = await ask(holder.dataset.draw);
    for (const place of $$("[data-cell]", holder)) {
      const images = figures[place.dataset.cell]?.map((src) => make("img", { src, alt: "A figure" }));
      if (images) place.replaceChildren(...images);
    }
    const wanted = $$("[data-wanted]", holder).map((place) => Number(place.dataset.cell));
    const drawn = $("[data-cell] img", holder);
    // With no figure at all, the cause may be in any earlier cell.
    const relevant = ([cell]) => (drawn ? wanted.includes(cell) : cell <= Math.max(...wanted));
    const lines = errors.filter((error) => !wanted.length || relevant(error)).map(([, text]) => text);
    if (!drawn) lines.unshift("No figure came from this code when the notebook was run again.");
    Object.assign(note, { className: "note warn lines", textContent: lines.join("\n"), hidden: !lines.length });
  } catch (error) {
    note.textContent = `The figures could not be drawn. ${error.message}`;
  }
}

function showNames(shown) {
  sessionStorage.names = shown;
  document.body.classList.toggle("named", shown);
  $("#names").ariaPressed = shown;
}

function showAuthor(name) {
  if (name?.trim()) $("#author b").textContent = sessionStorage.author = name.trim();
}

const enlarged = $("#enlarged");
addEventListener("click", ({ target }) => {
  if (target.matches("#enlarged img")) return enlarged.classList.toggle("full");
  if (target.closest("#enlarged")) return enlarged.close();
  if (!target.matches("main img") || target.closest(".many:not(.enlarged) .answer")) return;
  $("img", enlarged).src = target.src;
  enlarged.className = "";
  enlarged.showModal();
});
enlarged.onclose = () => document.activeElement.blur();

$("#problem").onclick = () => getSelection().isCollapsed && complain("");
showNames(sessionStorage.names === "true");
$("#names").onclick = () => showNames(sessionStorage.names !== "true");
showAuthor(sessionStorage.author);
$("#author").onclick = () => showAuthor(prompt("Record this window's changes under the name:", $("#author b").textContent));
addEventListener("keydown", (event) => {
  if (event.key === "n" && isShortcut(event)) $("#names").click();
});
