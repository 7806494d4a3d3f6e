// Show whichever step the server says that this listener is at.

import * as player from "./player.js";
import { forgetToken, pause, send } from "./server.js";

const words = document.body.dataset;
const part = (id) => document.getElementById(id);
const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

let step = {};
let shownAt = 0;
let heard = false;
let busy = false;
let attempt = 0; // Counts playings, so that an interrupted one knows to give up.

function say(status) {
  part("status").textContent = status;
  for (const choice of part("choices").children) choice.ariaDisabled = !heard || busy;
}

function silence() {
  attempt += 1;
  player.stop();
}

async function listen() {
  silence();
  const own = attempt;
  say(words.loading);
  const buffers = await Promise.all(step.sounds.map(player.load)).catch(() => null);
  if (own !== attempt) return;
  part("play").textContent = buffers ? words.replay : words.retry;
  if (!buffers) return say(words.sound_failed);
  const captions =
    buffers.length > 1 ? [words.playing_first, words.playing_second] : [words.playing];
  for (const [place, buffer] of buffers.entries()) {
    say(captions[place]);
    if (!(await player.play(buffer, place ? 0.4 : 0.2))) return;
  }
  heard = true;
  say(words.choose);
}

function showTrial() {
  const [done, total] = step.progress;
  Object.assign(document.querySelector("progress"), { max: total, value: done });
  part("count").textContent = `${done + 1} / ${total}`;
  part("practice").hidden = !step.practice;
  part("prompt").textContent = step.prompt;
  part("play").textContent = words.play;
  const choices = step.choices.map((text, index) => {
    const choice = make("button", { type: "button", onclick: () => answer(index + 1) });
    choice.append(make("b", { textContent: index + 1 }), ` ${text}`);
    return choice;
  });
  part("choices").replaceChildren(...choices);
  heard = false;
  shownAt = performance.now();
  player.keepOnly([...step.sounds, ...step.ahead]);
  if (player.isAwake()) listen();
  else say(words.press_play);
}

function showEnding() {
  part("message").textContent = step.message;
  part("code").textContent = step.code;
  if (!step.back) return;
  const { method, action, fields } = step.back;
  Object.assign(part("back"), { method, action, hidden: false });
  for (const [name, value] of Object.entries(fields)) {
    part("back").append(make("input", { type: "hidden", name, value }));
  }
}

function show(next) {
  const moved = next.view !== step.view || next.trial !== step.trial;
  step = next;
  if (step.view === "waiting") pause(1 + Math.random()).then(() => go("step"));
  if (!moved) return;
  for (const section of document.querySelectorAll("section"))
    section.hidden = section.id !== step.view;
  if (step.view === "trial") showTrial();
  if (step.view === "done") showEnding();
  if (step.view !== "welcome") part(step.view).querySelector("h2").focus();
}

async function go(address, content = {}) {
  busy = true;
  const offline = () => {
    part("trouble").textContent = words.offline;
  };
  const next = await send(address, content, offline);
  part("trouble").textContent = next ? "" : words.refused;
  const current = next ?? (await send("step", {}, offline));
  busy = false;
  show(current);
}

function answer(value) {
  if (!heard || busy) return;
  silence();
  go("answer", {
    trial: step.trial,
    value,
    seconds: Math.round(performance.now() - shownAt) / 1000,
  });
  say(words.saving);
}

function replay() {
  if (busy) return;
  player.wake();
  listen();
}

part("join").addEventListener("submit", (event) => {
  event.preventDefault();
  player.wake();
  if (!busy) go(`join${location.search}`, Object.fromEntries(new FormData(event.target)));
});
part("play").addEventListener("click", replay);
part("another")?.addEventListener("click", () => {
  forgetToken();
  location.reload();
});
addEventListener("keydown", (event) => {
  if (step.view !== "trial" || event.repeat || event.ctrlKey || event.metaKey || event.altKey)
    return;
  // By position, so that the digits work under any layout or input method.
  const value = Number(event.code.match(/^(?:Digit|Numpad)(\d)$/)?.[1] ?? event.key);
  if (value >= 1 && value <= step.choices.length) answer(value);
  if (event.key.toLowerCase() === "r") replay();
});

go("step");
