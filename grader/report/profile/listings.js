// Colours the code on a profile's page, and scrolls each file to its hottest line.
"use strict";
{
  const keywords = `alignas auto bool break case char class const constexpr continue default delete
    do double else enum extern false float for if inline int long namespace new nullptr private
    public return short sizeof static struct switch template this true typename unsigned using void
    volatile while __global__ __device__ __host__ __shared__ __restrict__`.split(/\s+/).join("|");
  const tokens = new RegExp(
    String.raw`(?<comment>//.*|/\*.*?(?:\*/|$))|` +
    String.raw`(?<literal>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|\b\d[\w.']*)|` +
    String.raw`(?<keyword>#\s*\w+|\b(?:${keywords})\b)`, "g");

  const colour = (cell) => {
    const text = cell.textContent;
    const parts = [];
    let done = 0;
    for (const match of text.matchAll(tokens)) {
      const span = document.createElement("span");
      span.className = Object.keys(match.groups).find((kind) => match.groups[kind]);
      span.textContent = match[0];
      parts.push(text.slice(done, match.index), span);
      done = match.index + match[0].length;
    }
    cell.replaceChildren(...parts, text.slice(done));
  };

  for (const cell of document.querySelectorAll(".code")) {
    if (cell.textContent.length < 1000) {
      colour(cell);
    }
  }
  for (const pane of document.querySelectorAll(".pane")) {
    const peak = pane.querySelector(".peak");
    if (peak) {
      pane.scrollTop = peak.offsetTop - pane.clientHeight / 2;
    }
  }
}
