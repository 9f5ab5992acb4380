// Sets the mathematics from the top, a screenful at a time, so that the page never freezes for it.

const FORMULAS_AT_A_TIME = 30;

/** A line may break on either side of a formula, so the punctuation that touches it moves inside. */
function keepPunctuation(formula) {
  const { previousSibling: before, nextSibling: after } = formula;
  if (before instanceof Text) formula.prepend(before.splitText(before.data.search(/\S*$/)));
  if (after instanceof Text) formula.append(after.splitText(after.data.search(/\s|$/)).previousSibling);
}

addEventListener("DOMContentLoaded", async () => {
  if (!window.MathJax?.startup?.promise) return;
  document.querySelectorAll("article span.math").forEach(keepPunctuation);
  await MathJax.startup.promise;
  // A link into the page has it all set at once, or its target would keep moving.
  const waiting = location.hash ? [] : [...document.querySelectorAll("article .math")];
  while (waiting.length) {
    await MathJax.typesetPromise(waiting.splice(0, FORMULAS_AT_A_TIME));
    await new Promise((resume) => setTimeout(resume));
  }
  await MathJax.typesetPromise();
});
