// What every page shares: talking to the server, hiding names and drawing figures.

export const $ = (selector) => document.querySelector(selector);

export async function ask(url, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" } };
  const response = await fetch(url, body && { ...post, body: JSON.stringify(body) }).catch(() => {
    throw new Error("The server does not answer. Is linmod review still running?");
  });
  if (response.ok) return response.json();
  const explained = response.headers.get("Content-Type").startsWith("text/plain");
  throw new Error(explained ? await response.text() : `The server said ${response.status}.`);
}

export function complain(message) {
  $("#problem").textContent = message;
  $("#problem").hidden = !message;
}

export function isShortcut(event) {
  const typing = event.target.closest("textarea, input:not([type=checkbox]), dialog");
  return !(typing || event.ctrlKey || event.metaKey || event.altKey);
}

export async function drawFigures(holder, url) {
  const note = Object.assign(document.createElement("p"), { className: "note" });
  note.textContent = "Running the notebook to draw its figures…";
  holder.prepend(note);
  try {
    const figures = await ask(url);
    for (const place of holder.querySelectorAll("[data-cell]")) {
      const sources = place.dataset.cell.split(" ").flatMap((cell) => figures[cell] ?? []);
      const images = sources.map((src) => Object.assign(new Image(), { src, alt: "A figure" }));
      if (images.length) place.replaceChildren(...images);
    }
    if (holder.querySelector("[data-cell] img")) note.remove();
    else note.textContent = "No figure came from this code when the notebook was run again.";
  } catch (error) {
    note.textContent = `The figures could not be drawn. ${error.message}`;
  }
}

function showNames(shown) {
  sessionStorage.names = shown;
  document.body.classList.toggle("named", shown);
  $("#names").ariaPressed = shown;
}

$("#problem").onclick = () => getSelection().isCollapsed && complain("");
showNames(sessionStorage.names === "true");
$("#names").onclick = () => showNames(sessionStorage.names !== "true");
addEventListener("keydown", (event) => {
  if (event.key === "n" && isShortcut(event)) $("#names").click();
});
