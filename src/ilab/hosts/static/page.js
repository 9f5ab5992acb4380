// Makes the labs of a published page live. It is joined to view.js, python.js and alone.js.

const SCREEN_REFRESH = 16; // milliseconds
const LINKED = new URLSearchParams(location.hash.slice(1)).get("lab");
const ADDRESSES = { link: location.href.split("#")[0], alone: new URL("../../lab.html", HERE).href };

function valueOf(input) {
  const json = (input.selectedOptions?.[0] ?? input).dataset.json;
  if (json) return JSON.parse(json);
  if (input.type === "checkbox") return input.checked;
  if ("log" in input.dataset) {
    const { min, max } = input.previousSibling;
    return Math.min(Math.max(Number((10 ** input.value).toPrecision(3)), min), max);
  }
  return ["range", "number"].includes(input.type) ? Number(input.value) : input.value;
}

function showValue(input, value) {
  const holds = ({ dataset }) => JSON.parse(dataset.json) === value;
  if (input.type === "checkbox") input.checked = value;
  else if (input.type === "radio") input.checked = holds(input);
  else if (input.options) input.selectedIndex = [...input.options].findIndex(holds);
  else if (input.type === "number") input.value = Number(value.toPrecision(4));
  else input.value = "log" in input.dataset ? Math.log10(value) : value;
}

class PageLab {
  constructor(root) {
    this.root = root;
    this.number = python.labs.push(this) - 1;
    this.settings = JSON.parse(root.dataset.settings);
    if (root === linkedLab()) this.settings.link = location.hash;
    this.values = { ...this.settings.values };
    this.status = root.querySelector(".ilab-status");
    this.preview = root.querySelector(".ilab-still[data-preview]");
    this.playButton = root.querySelector(`[data-message*='"play"']`);
    this.outbox = new Outbox((messages) => {
      this.asked = performance.now();
      python.ask(this.number, messages);
    });
    this.view = new View(root, root.querySelector(".ilab-view"), this.outbox, ADDRESSES);
    this.listen();
    if (root.matches(".ilab-lab")) {
      keepFitted(root, this.view);
      if (document.fullscreenEnabled) offerFullScreen(root);
    }
    if (python.failure) this.fail(python.failure);
    else this.open();
  }

  open(notice = "") {
    this.notice = notice;
    this.root.dataset.state = "loading";
    this.root.querySelector("fieldset").disabled = true;
    this.say(python.progress);
    const kept = memory.load();
    for (const box of this.root.querySelectorAll(".ilab-exercise .ilab-control :is([type=text], textarea)")) {
      this.settings.values[box.name] = kept[this.draft(box.name)] ?? box.defaultValue;
    }
    // The opening messages go together, so that the first frame already fits the screen.
    Object.assign(this.outbox, { busy: true, waiting: [] });
    this.outbox.post({ do: "open", ...this.settings, preview: Boolean(this.preview) });
    this.view.narrow = this.view.kept = undefined;
    this.view.fit();
    this.outbox.release();
  }

  /** An exercise's text is saved at each key, so that neither a hang nor a reload loses it. */
  draft(control) {
    return `draft:${this.root.dataset.ilabLab}:${control}`;
  }

  listen() {
    const { root, outbox } = this;
    const changed = ({ target: input, type }) => {
      if (input.closest(".ilab-speed")) {
        return type === "change" && outbox.post({ do: "speed", value: input.value });
      }
      const control = input.closest("[data-control]");
      if (!control) return; // a form's field, which the view reports
      const name = control.dataset.control;
      if (root.matches(".ilab-exercise")) memory.save(this.draft(name), input.value);
      if (type !== (input.type === "range" ? "input" : "change")) return;
      if (input.type === "number" && input.value === "") return;
      const value = (this.values[name] = valueOf(input));
      this.display(control, value, input);
      outbox.post({ do: "set", name, value }, name);
    };
    root.addEventListener("input", changed);
    root.addEventListener("change", changed);
    root.addEventListener("click", ({ target }) => {
      if (target === this.playButton && this.view.playing) outbox.post({ do: "pause" });
      else if (target.dataset.message) outbox.post(JSON.parse(target.dataset.message));
    });
  }

  display(control, value, except) {
    for (const input of control.querySelectorAll("input, select, textarea")) {
      if (input !== except) showValue(input, value);
    }
  }

  receive({ frame: json, error }) {
    if (error) return this.fail(`This lab could not start: ${error}`);
    const frame = JSON.parse(json);
    const settled = !this.outbox.waiting.length;
    // After a slow frame, Python starts on the next while this one is painted.
    const late = performance.now() - this.asked > SCREEN_REFRESH;
    if (settled && late && frame?.playing && this.view.visible) this.outbox.post({ do: "tick" });
    this.outbox.release();
    if (frame) {
      this.rehearsing = frame.rehearsing;
      this.view.show(frame.still ? { ...frame, ...this.previewed() } : frame);
      if (frame.parcel) this.view.sharing.deliver(frame.parcel);
      for (const control of this.root.querySelectorAll("[data-control]")) {
        control.hidden = frame.concealed.includes(control.dataset.control);
      }
      this.root.querySelector("fieldset").disabled = false;
      this.status.textContent = this.notice;
      this.notice = "";
      if (this.playButton) this.playButton.textContent = frame.playing ? "Pause" : "Play";
      for (const [name, value] of settled ? Object.entries(frame.values) : []) {
        if (this.values[name] === value) continue;
        this.values[name] = value;
        this.root.querySelectorAll(`[data-control="${name}"]`).forEach((c) => this.display(c, value));
      }
    }
    this.keepPlaying();
  }

  /** The still's picture, for the view to show and to take gestures on. */
  previewed() {
    const layouts = [...this.preview.querySelectorAll(".ilab-panels")];
    const sentence = this.preview.querySelector(".ilab-sentence").innerHTML;
    return { panels: [layouts.at(this.view.narrow ? -1 : 0).innerHTML], sentence };
  }

  /** Ask for the next frame at each screen refresh, but only while the lab can be seen. */
  keepPlaying() {
    cancelAnimationFrame(this.animation);
    if (!this.view.playing && !this.rehearsing) return;
    this.animation = requestAnimationFrame(() => {
      if (!this.view.visible) this.keepPlaying();
      else if (!this.outbox.busy) this.outbox.post({ do: "tick" });
    });
  }

  say(progress) {
    if (this.root.dataset.state === "loading") this.status.textContent = progress;
  }

  fail(reason) {
    this.outbox.busy = false;
    this.root.dataset.state = "error";
    this.root.querySelector("fieldset").disabled = true;
    this.status.textContent = reason;
  }
}

function isLinked(root) {
  return root.dataset.ilabLab === LINKED;
}

function linkedLab() {
  return [...document.querySelectorAll(".ilab-lab")].find(isLinked);
}

// A link that is pasted over the present address changes only the part after the #.
addEventListener("hashchange", () => location.hash.startsWith("#lab=") && location.reload());
addEventListener("load", () => linkedLab()?.scrollIntoView({ block: "center", behavior: "instant" }));
addEventListener("DOMContentLoaded", async () => {
  if (document.body.dataset.pages) await fetchAlone();
  if (document.querySelector("[data-ilab-lab]") && location.protocol !== "file:") python.start();
  const nearScreen = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearScreen.unobserve(target);
        new PageLab(target);
      }
    },
    { rootMargin: "200% 0px" },
  );
  for (const root of document.querySelectorAll("[data-ilab-lab]")) {
    if (location.protocol !== "file:") nearScreen.observe(root);
    else {
      root.querySelector(".ilab-status").textContent =
        "This is a still, because the page was opened as a file. To make it live, run " +
        "“python -m http.server” in the book’s folder and open the address that it prints.";
    }
  }
  setInterval(() => python.checkPulse(), 1000);
});
