// The tabs, and the lessons in the first.
import { sheets } from "./contents.js";
import { find, onArrows, part } from "./dom.js";
import { change, state, TABS, watch } from "./state.js";

for (const [i, tab] of TABS.entries()) {
  part(`${tab}-tab`).onclick = () => change({ tab });
  onArrows(part(`${tab}-tab`), (right) => {
    change({ tab: TABS.at((i + right) % TABS.length) });
    part(`${state.tab}-tab`).focus();
  });
}

const choice = find("lesson", HTMLSelectElement);
const text = part("lesson-text");
for (const [name, { title, preset }] of Object.entries(sheets))
  if (preset) choice.append(new Option(title, name));
choice.onchange = () => location.assign(sheets[choice.value].preset ?? "");

watch(() => {
  for (const tab of TABS) {
    const chosen = tab === state.tab;
    Object.assign(part(`${tab}-tab`), { ariaSelected: chosen, tabIndex: chosen ? 0 : -1 });
    part(`${tab}-panel`).hidden = !chosen;
  }
  if (text.dataset.name === state.lesson) return;
  text.dataset.name = state.lesson;
  if (sheets[state.lesson].preset) choice.value = state.lesson;
  // This is the project's own HTML, made when the page was built.
  text.innerHTML = sheets[state.lesson].html;
  part("lesson-panel").scrollTop = 0;
});

document.querySelector("aside")?.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLImageElement)) return;
  Object.assign(part("zoomed"), { src: target.src, alt: target.alt });
  find("zoom", HTMLDialogElement).showModal();
});
