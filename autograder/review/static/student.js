import { $, ask, complain, drawFigures } from "./desk.js";

const { student, attempt, adjust } = $("main").dataset;

for (const form of document.forms) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    const { points, reason, comment } = Object.fromEntries(new FormData(form));
    try {
      await ask(adjust, {
        student,
        attempt: attempt ? Number(attempt) : null,
        question: form.dataset.question,
        revision: Number(form.dataset.revision),
        points: points === "" ? null : Number(points),
        reason,
        comment,
      });
      location.reload();
    } catch (error) {
      complain(`Not saved. ${error.message}`);
    }
  };
}

$("#draw")?.addEventListener("click", ({ target }) => drawFigures($("#cells"), target.value));
