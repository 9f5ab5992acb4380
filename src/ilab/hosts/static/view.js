// Shows frames and reports gestures, in either host. All the mathematics is in Python.

const NARROW = 560; // pixels; the same as the container query in lab.css
const FINGERTIP = 28; // pixels across
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** Make `old` like `fresh`, touching only what differs, so that focus and drags survive. */
function patch(old, fresh) {
  const olds = [...old.childNodes];
  const news = [...fresh.childNodes];
  news.forEach((node, i) => {
    const was = olds[i];
    if (!was) old.append(node);
    else if (was.isEqualNode(node)) return;
    else if (was.nodeName !== node.nodeName || !node.attributes) was.replaceWith(node);
    else {
      for (const { name, value } of node.attributes) {
        if (was.getAttribute(name) === value) continue;
        was.setAttribute(name, value);
        // Once a reader has touched an input, its attributes no longer set what it shows.
        if (name === "value" && was !== document.activeElement) was.value = value;
        if (name === "checked" || name === "selected") was[name] = true;
      }
      for (const name of was.getAttributeNames()) {
        if (node.hasAttribute(name) || name === "open") continue;
        was.removeAttribute(name);
        if (name === "checked") was.checked = false;
      }
      patch(was, node);
    }
  });
  olds.slice(news.length).forEach((node) => node.remove());
}

/** Patch the panels, and keep the focus on the same grip though others come and go around it. */
function redraw(panels, fresh) {
  const focused = document.activeElement;
  const place = [...panels.children].findIndex((panel) => panel.contains(focused));
  const { target, index } = focused.dataset;
  patch(panels, fresh);
  const grips = [...(panels.children[place]?.querySelectorAll("[data-target]") ?? [])];
  const kin = grips.filter((grip) => grip.dataset.target === target);
  (kin[index] ?? kin.at(-1) ?? grips[0])?.focus({ preventScroll: true });
}

/** The nearest handle that is under a pointer or a fingertip, or else what was pressed. */
function pressed({ target, pointerType, clientX, clientY }) {
  let [nearest, least] = [target, Infinity];
  for (const handle of target.closest(".ilab-panel")?.querySelectorAll(".ilab-handle") ?? []) {
    const { x, y, width } = handle.getBoundingClientRect();
    const distance = Math.hypot(x + width / 2 - clientX, y + width / 2 - clientY);
    const reach = Math.max(width, pointerType === "touch" ? FINGERTIP : 0) / 2;
    if (distance <= reach && distance < least) [nearest, least] = [handle, distance];
  }
  return nearest;
}

/** Holds messages while Python is busy. Of those that share a key, only the newest is sent. */
class Outbox {
  constructor(deliver) {
    Object.assign(this, { deliver, waiting: [], busy: false });
  }

  post(message, key) {
    if (key && this.waiting.at(-1)?.key === key) this.waiting.pop();
    this.waiting.push({ message, key });
    if (!this.busy) this.release();
  }

  release() {
    this.busy = this.waiting.length > 0;
    if (this.busy) this.deliver(this.waiting.splice(0).map(({ message }) => message));
  }
}

/** What forms keep in this browser. Storage may be turned off or full, and then nothing is kept. */
const memory = {
  PREFIX: "ilab:1:",
  load() {
    try {
      const ours = Object.entries(localStorage).filter(([key]) => key.startsWith(this.PREFIX));
      return Object.fromEntries(ours.map(([k, v]) => [k.slice(this.PREFIX.length), JSON.parse(v)]));
    } catch {
      return {};
    }
  },
  save(key, value) {
    try {
      localStorage.setItem(this.PREFIX + key, JSON.stringify(value));
    } catch {}
  },
};

/** Print one element and nothing else. */
function printAlone(element) {
  const sheet = document.createElement("div");
  sheet.className = "ilab ilab-form ilab-printing";
  sheet.append(element.cloneNode(true));
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

/** Tell an element's styles the greatest height that it has had at its present width. */
function recordTallest(element) {
  const record = () => element.style.setProperty("--tallest", getComputedStyle(element).height);
  let width;
  const observer = new ResizeObserver(([{ contentRect }]) => {
    if (contentRect.width === width) return record();
    width = contentRect.width;
    // An observer may not itself change the size that it observes.
    requestAnimationFrame(() => {
      element.style.removeProperty("--tallest");
      record();
    });
  });
  observer.observe(element);
  return observer;
}

class View {
  /** `root` carries data-state and data-frame; the picture goes in `element`. */
  constructor(root, element, outbox, addresses) {
    Object.assign(this, { root, element, outbox, visible: false, frames: 0 });
    element.innerHTML = `<p class="ilab-marker"></p>
      <div class="ilab-panels"></div><div class="ilab-cursor" hidden></div><div></div>
      <p class="ilab-sentence" aria-live="polite"></p><p class="ilab-error" role="alert"></p>
      <div class="ilab-drawers"></div>`;
    [this.marker, this.panels, this.cursor, this.form, this.sentence, this.error, this.drawers] =
      element.children;
    this.sharing = new Sharing(this.drawers, outbox, addresses);
    listenForUploads(this.drawers, outbox);
    this.observers = [
      new IntersectionObserver((entries) => (this.visible = entries.at(-1).isIntersecting)),
      new ResizeObserver(() => this.fit()),
    ];
    this.observers.forEach((observer) => observer.observe(root));
    this.observers.push(recordTallest(this.sentence));
    this.form.addEventListener("change", ({ target }) => {
      const text = target.type === "checkbox" ? (target.checked ? "on" : "") : target.value;
      outbox.post({ do: "fill", field: target.dataset.field, text });
    });
    this.form.addEventListener("click", ({ target: { dataset } }) => {
      if (dataset.press) outbox.post({ do: "press", name: dataset.press });
      if ("print" in dataset) printAlone(this.form.querySelector(".ilab-paper"));
    });
    this.panels.addEventListener("pointerdown", (event) => this.press(event));
    this.panels.addEventListener("keydown", (event) => this.key(event));
    this.panels.addEventListener("focusin", ({ target }) => {
      if (target.matches(".ilab-surface:focus-visible")) this.moveCursor(target);
    });
    this.panels.addEventListener("focusout", () => {
      this.cursor.hidden = true;
      this.painting = false;
    });
    // Browsers ignore touch-action inside an SVG, and would scroll in place of dragging.
    const holdStill = (event) => this.gripped && event.preventDefault();
    this.panels.addEventListener("touchstart", holdStill, { passive: false });
  }

  close() {
    this.observers.forEach((observer) => observer.disconnect());
  }

  fit() {
    const width = this.element.clientWidth;
    if (width && this.narrow !== width < NARROW) {
      this.narrow = width < NARROW;
      this.outbox.post({ do: "fit", narrow: this.narrow });
    }
  }

  show(frame) {
    const fresh = document.createElement("template");
    fresh.innerHTML = frame.panels.join("");
    redraw(this.panels, fresh.content);
    const parts = [[this.marker, frame.marker], [this.form, frame.html], [this.drawers, frame.drawers]];
    for (const [part, html] of parts) {
      if (part.shown === html) continue;
      fresh.innerHTML = part.shown = html;
      patch(part, fresh.content);
    }
    if (frame.answers !== this.answers) showChoices(this.drawers);
    this.answers = frame.answers;
    if (frame.html) this.keep(frame.memory);
    // A screen reader cannot keep up with a running commentary.
    this.sentence.ariaLive = frame.playing ? "off" : "polite";
    this.sentence.dataset.room ||= this.root.closest(".ilab")?.querySelector(".ilab-heading")?.dataset.room ?? "";
    fresh.innerHTML = frame.sentence;
    patch(this.sentence, fresh.content);
    this.error.textContent = frame.error;
    this.playing = frame.playing;
    const { steps, answers, playing, previewing, tone } = frame;
    const told = { state: "live", frame: ++this.frames, steps, answers, playing, previewing, tone };
    Object.assign(this.root.dataset, told);
  }

  /** Offer a form its memory once. After that save only what changes, since others save too. */
  keep(entries) {
    const before = this.kept;
    this.kept = entries;
    if (!before) return this.outbox.post({ do: "recall", memory: memory.load() });
    for (const [key, value] of Object.entries(entries)) {
      if (JSON.stringify(value) !== JSON.stringify(before[key])) memory.save(key, value);
    }
  }

  /** A function that sends gestures on a handle or a surface, at points in its SVG. */
  gestures(grip) {
    const panel = [...this.panels.children].indexOf(grip.closest(".ilab-panel"));
    const { target, index } = grip.dataset;
    return (gesture, { x, y }, first = true) => {
      const message = { do: gesture, panel, target, index: Number(index ?? 0), x, y, first };
      // Only a handle's last position matters, but a stroke needs all of its points.
      this.outbox.post(message, index && !first ? `drag ${target} ${index}` : undefined);
    };
  }

  press(down) {
    const grip = pressed(down);
    this.gripped = grip.dataset.target && !down.button;
    if (!this.gripped) return;
    const send = this.gestures(grip);
    const toPanel = grip.closest(".ilab-panel").getScreenCTM().inverse();
    const at = (event) => new DOMPoint(event.clientX, event.clientY).matrixTransform(toPanel);
    const gesture = new AbortController();
    const on = (type, act) => this.panels.addEventListener(type, act, { signal: gesture.signal });
    let dragging = false;
    this.panels.setPointerCapture(down.pointerId);
    on("pointermove", (move) => {
      if (!dragging && Math.hypot(move.clientX - down.clientX, move.clientY - down.clientY) < 4) return;
      if (!dragging) send("drag", at(down));
      dragging = true;
      send("drag", at(move), false);
    });
    on("pointerup", () => {
      if (!dragging) send("tap", at(down));
      gesture.abort();
    });
    on("pointercancel", () => gesture.abort());
  }

  key(event) {
    const grip = event.target;
    const arrow = ARROWS[event.key];
    const taps = event.key === "Enter" || event.key === " ";
    const neighbour = { PageDown: grip.nextSibling, PageUp: grip.previousSibling }[event.key];
    if (!grip.dataset.target || !(arrow || taps || neighbour)) return;
    event.preventDefault();
    event.stopPropagation();
    if (neighbour) return neighbour.focus();
    const send = this.gestures(grip);
    const [from, to] = grip.dataset.rows ? this.moveCursor(grip, arrow) : this.nudge(grip, arrow, event);
    if (taps) send("tap", to);
    else if (event.shiftKey || !grip.dataset.rows) {
      send("drag", from, !this.painting);
      send("drag", to, false);
    }
    // On a surface, arrows in a row with Shift make one stroke.
    this.painting = Boolean(grip.dataset.rows && arrow && event.shiftKey);
  }

  nudge(handle, [dx, dy] = [0, 0], { shiftKey }) {
    const from = { x: handle.cx.baseVal.value, y: handle.cy.baseVal.value };
    const stride = shiftKey ? 24 : 6;
    return [from, { x: from.x + stride * dx, y: from.y + stride * dy }];
  }

  moveCursor(surface, [dx, dy] = [0, 0]) {
    const { rows, columns } = surface.dataset;
    const within = (value, count) => Math.min(Math.max(value, 0), count - 1);
    const was = surface.cell ?? [columns >> 1, rows >> 1];
    const cell = (surface.cell = [within(was[0] + dx, columns), within(was[1] + dy, rows)]);
    const centre = (box, [column, row]) => ({
      x: box.x + (box.width * (column + 0.5)) / columns,
      y: box.y + (box.height * (row + 0.5)) / rows,
    });
    const onScreen = centre(surface.getBoundingClientRect(), cell);
    const origin = this.element.getBoundingClientRect();
    this.cursor.style.translate = `${onScreen.x - origin.x}px ${onScreen.y - origin.y}px`;
    this.cursor.hidden = false;
    return [centre(surface.getBBox(), was), centre(surface.getBBox(), cell)];
  }
}
