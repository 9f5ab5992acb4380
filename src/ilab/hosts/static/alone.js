// A lab that fills the window: on lab.html, or in full screen. It is joined to page.js.

const MARGIN = 45; // pixels under the sentence, for the closed drawers

/** Shrink the picture of a lab that is shown alone until it needs no scrolling, within reason. */
function fitToWindow(root) {
  root.style.removeProperty("--widest");
  if (!root.matches(".ilab-alone")) return;
  const panels = [...root.querySelectorAll(".ilab-panels")].find((layout) => layout.offsetHeight);
  if (!panels) return;
  const { bottom } = panels.parentNode.querySelector(".ilab-sentence").getBoundingClientRect();
  const excess = bottom + root.scrollTop + MARGIN - innerHeight;
  const width = panels.offsetWidth * (1 - excess / panels.offsetHeight);
  root.style.setProperty("--widest", `${Math.max(width, NARROW)}px`);
}

/** Fit it again whenever the window, the picture or the sentence changes size. */
function keepFitted(root, view) {
  // An observer may not itself change the size that it observes.
  const observer = new ResizeObserver(() => requestAnimationFrame(() => fitToWindow(root)));
  [root, view.panels, view.sentence].forEach((part) => observer.observe(part));
}

function offerFullScreen(root) {
  const button = document.createElement("button");
  const [cell, wasAlone] = [root.parentNode, root.matches(".ilab-alone")];
  let top;
  button.className = "ilab-full-screen";
  button.textContent = "Full screen";
  button.onclick = () => {
    if (document.fullscreenElement) return document.exitFullscreen();
    // The page keeps the lab's place while it is away.
    top = scrollY;
    cell.style.minHeight = `${cell.offsetHeight}px`;
    root.requestFullscreen();
  };
  // A browser with no window of its own to restore leaves Escape to the page.
  root.addEventListener("keydown", ({ key }) => key === "Escape" && document.fullscreenElement && button.click());
  root.addEventListener("fullscreenchange", () => {
    const full = document.fullscreenElement === root;
    button.textContent = full ? "Leave full screen" : "Full screen";
    root.classList.toggle("ilab-alone", full || wasAlone);
    fitToWindow(root);
    if (full) return;
    cell.style.minHeight = "";
    scrollTo({ top, behavior: "instant" });
  });
  root.querySelector("fieldset").after(button);
}

/** Take the lab that the link names, with its still, from a page of the book that has it. */
async function fetchAlone() {
  const dark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  const [pages, status] = [JSON.parse(document.body.dataset.pages), document.querySelector("[role=status]")];
  const say = (text) => void (status.textContent = text);
  if (!Object.hasOwn(pages, LINKED)) return say("This link is damaged: it names no lab that this book has.");
  say("Fetching the lab…");
  const html = await fetch(pages[LINKED], { cache: "no-cache" }).then((reply) => reply.text(), () => "");
  const page = new DOMParser().parseFromString(html, "text/html");
  const root = [...page.querySelectorAll("[data-ilab-lab]")].find(isLinked);
  if (!root) return say("This lab could not be fetched. Check your connection, and reload to try again.");
  root.classList.toggle("ilab-alone", root.matches(".ilab-lab"));
  status.replaceWith(root);
  fitToWindow(root);
  python.editions.push(page.querySelector("script[data-edition]")?.dataset.edition);
}
