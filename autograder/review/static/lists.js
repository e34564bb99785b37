// The overview and the term: finding a student, dismissing a concern and settling a dispute.

import { $, ask, complain, settle } from "./common.js";

// A collator knows that Ø is O and ß is ss, which taking off accents does not.
const { compare } = new Intl.Collator("en", { sensitivity: "base" });
const words = (text) => text.normalize().match(/[\p{L}\p{N}]+/gu) ?? [];
const holds = (word, part) => [...word].some((_, at) => !compare(word.slice(at, at + part.length), part));

$("#search").oninput = ({ target }) => {
  const wanted = words(target.value);
  for (const row of $("tbody").rows) {
    const own = words(`${$(".name", row).textContent} ${$(".alias", row).textContent.split(" ")[1]}`);
    row.hidden = !wanted.every((part) => own.some((word) => holds(word, part) || !compare(word, part)));
  }
};

addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-concern], [data-decision]");
  if (!button) return;
  try {
    await (button.dataset.concern ? ask("dismiss", JSON.parse(button.dataset.concern)) : settle(button));
    location.reload();
  } catch (error) {
    complain(error.message);
  }
});
