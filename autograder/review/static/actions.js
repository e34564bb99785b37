// Actions run strictly in turn, so keys typed ahead reach the answer that they were meant for.
// After a failure, those still waiting are dropped.

import { $, complain } from "./common.js";

const actions = [];

export const busy = () => actions.length > 0;
export const dropWaiting = () => actions.splice(1);

export async function act(action) {
  if (actions.push(action) > 1) return;
  document.body.ariaBusy = true;
  try {
    for (; actions.length; actions.shift()) await actions[0]();
  } catch (error) {
    complain(error.message);
  }
  actions.length = 0;
  $("#comment").readOnly = false;
  document.body.ariaBusy = false;
}
