import { $ } from "./desk.js";

$("#search").oninput = ({ target }) => {
  const wanted = target.value.trim().toLowerCase();
  for (const row of $("tbody").rows) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
};
