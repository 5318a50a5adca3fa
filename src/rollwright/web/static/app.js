// Sends forms without leaving the page, and swaps in what the server draws. It knows no rules.
"use strict";

const main = () => document.getElementById("main");
const waiting = []; // presses made while an answer was on its way
let busy = false;

function setBusy(now) {
  busy = now;
  document.body.classList.toggle("busy", now);
}

function showUndo() {
  const undo = document.querySelector("[data-undo]");
  if (undo) undo.disabled = !history.state?.steps;
}

// Text being typed in one form outlives the sending of another.
function unsent(sentForm) {
  return [...main().querySelectorAll("input[id], textarea[id]")].filter(
    (field) => field.form !== sentForm && field.type !== "checkbox" && field.value !== field.defaultValue,
  );
}

function swap(page, sentForm) {
  const focused = document.activeElement?.id;
  const open = [...main().querySelectorAll("details[id][open]")].map((details) => details.id);
  const typed = unsent(sentForm);
  document.title = page.title;
  document.body.className = page.body.className;
  main().replaceWith(page.getElementById("main"));
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  for (const { id, value } of typed) Object.assign(document.getElementById(id) ?? {}, { value });
  const again = document.getElementById(focused);
  const stays = again && !again.disabled ? again : again?.parentElement.querySelector("button:enabled");
  const error = document.getElementById("error");
  (error ?? stays ?? main()).focus({ preventScroll: !error });
  const said = [...main().querySelectorAll("[data-announce], .steppers .violation")];
  document.getElementById("announcer").textContent = said.map((each) => each.textContent).join(" ");
}

async function send(form, button) {
  const fields = new URLSearchParams(new FormData(form, button));
  const posts = (button?.getAttribute("formmethod") ?? form.getAttribute("method")) === "post";
  const action = form.getAttribute("action");
  const response = await (posts ? fetch(action, { method: "POST", body: fields }) : fetch(`${action}?${fields}`));
  const text = await response.text();
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!page.getElementById("main")) throw new Error(text);
  if (response.ok && new URL(response.url).pathname !== location.pathname) {
    location.assign(response.url);
    return;
  }
  if (response.ok && response.url !== location.href) {
    if (posts) history.replaceState(history.state, "", response.url);
    else history.pushState({ steps: (history.state?.steps ?? 0) + 1 }, "", response.url);
  }
  swap(page, form);
  showUndo();
}

function complain(error) {
  const notice = document.getElementById("error") ?? document.createElement("div");
  Object.assign(notice, { id: "error", className: "notice error", role: "alert", tabIndex: -1 });
  notice.textContent = error instanceof TypeError ? "Rollwright is not answering. Is it still running?" : error.message;
  main().prepend(notice);
  notice.focus();
}

async function run(work) {
  setBusy(true);
  await work().catch(complain);
  setBusy(false);
  while (!busy && waiting.length) waiting.shift()();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter: button } = event;
  if (!form.matches("[data-live]") || button?.matches("[data-download]")) return;
  event.preventDefault();
  // A press that comes too soon is made again on the new page, so that it builds on the last.
  if (busy) waiting.push(() => document.getElementById(button?.id)?.click());
  else run(() => send(form, button));
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-tick-all]")) {
    for (const box of document.querySelectorAll("input[name=file]")) box.checked = target.checked;
  } else if (target.matches("[data-submit]")) {
    const { id, value, checked } = target;
    const submit = () => Object.assign(document.getElementById(id) ?? target, { value, checked }).form?.requestSubmit();
    if (busy) waiting.push(submit);
    else submit();
  }
});

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-slow]")) document.body.classList.add("busy");
  if (!target.closest("[data-undo]")) return;
  const undo = () => {
    if (!history.state?.steps) return;
    setBusy(true);
    history.back();
  };
  if (busy) waiting.push(undo);
  else undo();
});

addEventListener("popstate", () =>
  run(async () => {
    const text = await (await fetch(location.href)).text();
    swap(new DOMParser().parseFromString(text, "text/html"), main().querySelector("form"));
    showUndo();
  }),
);

addEventListener("pageshow", () => {
  setBusy(false);
  showUndo();
});
