// The page's end of the worker. It is joined to SITE, which names this edition and its files.

const HERE = document.currentScript.src;
const SECONDS_TO_GIVE_UP = 30;

/** One worker runs Python for the whole page. It starts once the text and MathJax have arrived. */
const python = {
  labs: [],
  editions: [document.currentScript.dataset.edition], // of this page, and of any that lent it a lab

  start() {
    if (this.editions.some((edition) => edition && edition !== SITE.edition)) {
      // Either may be the stale one. A reload renews the page, and this renews the script.
      fetch(HERE, { cache: "reload" }).catch(() => {});
      return this.fail("the book has a newer edition");
    }
    this.ready = false;
    this.report({ progress: "Fetching Python…", fetching: true });
    this.heard = performance.now();
    this.worker = new Worker(new URL(SITE.worker, HERE), { type: "module" });
    this.worker.onerror = () => this.fail("its script could not be loaded, so the book may have a newer edition");
    this.worker.onmessage = ({ data }) => {
      if (data.progress) this.report(data);
      else if (data.failure) this.fail(data.failure);
      else if (data.ready) this.arrived();
      else this.labs[data.number].receive(data);
      this.heard = performance.now();
    };
    this.worker.postMessage(SITE);
  },

  /** Progress changes often, so it is kept out of what a screen reader announces. */
  report({ progress, fetching }) {
    if (this.failure) return; // other downloads may outlive the one that failed
    Object.assign(this, { progress, fetching });
    this.labs.forEach((lab) => lab.say(progress));
  },

  arrived() {
    this.ready = true;
    this.report({ progress: "Starting the lab…" });
  },

  ask(number, messages) {
    if (this.ready && !this.labs.some((lab) => lab.number !== number && lab.outbox.busy)) {
      this.heard = performance.now();
    }
    this.worker?.postMessage([number, messages]);
  },

  fail(reason) {
    this.report({ progress: "" });
    this.failure = `Python could not start: ${reason}. This is a still; reload to try again.`;
    this.labs.forEach((lab) => lab.fail(this.failure));
  },

  /** A stalled download may yet go on. A call that never returns ends only with the worker. */
  checkPulse() {
    if (!(performance.now() - this.heard > 1000 * SECONDS_TO_GIVE_UP)) return;
    if (this.fetching) this.report({ progress: "The download has stalled. Wait, or reload.", fetching: true });
    if (!this.ready || !this.labs.some((lab) => lab.outbox.busy)) return;
    this.worker.terminate();
    this.start();
    this.labs.forEach((lab) => delete lab.settings.link); // which may be the cause
    this.labs.forEach((lab) => lab.open(`Python was restarted after ${SECONDS_TO_GIVE_UP} s without an answer.`));
  },
};
