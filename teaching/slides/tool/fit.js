// Gives each slide the largest type at which its content fits, and records where every box is.
// The PowerPoint file is laid out from these records, so that it looks like the PDF.

const SIZES = [  // In points: text, code, tables.
  [28, 24, 24], [26, 22, 22], [24, 20, 20],
  [22, 18, 20], [22, 17, 18], [20, 16, 18], [20, 15, 17], [20, 14, 16],
];
const SMALLEST_CODE = 13;  // Only for a line that is too long for the sizes above.
const SMALLEST_TITLE = 24;
// Points for each pixel of a figure. Its labels are 14 pixels high.
const FIGURE_SCALES = [1.4, 1.3, 1.2, 1.1, 1.0, 0.95, 0.9, 0.85, 0.8, 0.75, 0.7];
const GOOD_FIGURE_SCALE = 0.9;

const all = (parent, selector) => [...parent.querySelectorAll(selector)];
const isTooWide = (element) => element.scrollWidth > element.clientWidth + 1;
const fontSize = (element) => parseFloat(getComputedStyle(element).fontSize);

function shrinkTitle(title) {
  for (let size = fontSize(title) - 1; size >= SMALLEST_TITLE && isTooWide(title); --size) {
    title.style.fontSize = `${size}px`;
  }
}

// A column of text can become narrow, but never narrower than its code, table or figure.
function reserveColumns(content) {
  for (const column of all(content, ".column:not(:only-child)")) {
    column.style.cssText = "width: min-content; min-width: 0; flex: none";
    column.style.cssText = `--needed: ${column.offsetWidth + 1}px`;
  }
}

function apply(content, [text, code, table], scale) {
  const set = (name, points) => content.style.setProperty(name, `${points}px`);
  set("--text", text);
  set("--gap", 2 * text - 28);
  set("--table", table);
  for (const box of all(content, ".figure")) {
    box.style.width = `${Math.min(box.dataset.width * scale, content.clientWidth)}px`;
  }
  // All code on a slide has one size. Beside small code, the largest text would look too large.
  const hasCode = content.querySelector("pre");
  for (let size = code; size >= SMALLEST_CODE; --size) {
    set("--code", size);
    set("--text", hasCode ? Math.min(text, Math.max(size + 6, 22)) : text);
    reserveColumns(content);
    if (!all(content, ".row, pre").some(isTooWide)) {
      break;
    }
  }
}

function excessOf(content) {
  const parts = [content, ...all(content, ".row, .box, pre")];
  const wide = Math.max(...parts.map((part) => part.scrollWidth - part.clientWidth));
  const last = content.lastElementChild;
  const high = last ? last.offsetTop + last.offsetHeight - content.clientHeight : 0;
  return wide > 1 ? `${wide} points too wide` : high > 0 ? `${high} points too high` : "";
}

function fitContent(content) {
  const good = FIGURE_SCALES.filter((scale) => scale >= GOOD_FIGURE_SCALE);
  const small = FIGURE_SCALES.filter((scale) => scale < GOOD_FIGURE_SCALE);
  const attempts = content.querySelector(".figure")
    ? [
        ...good.filter((scale) => scale > 1).map((scale) => [SIZES[2], scale]),
        ...SIZES.slice(3).flatMap((sizes) => good.map((scale) => [sizes, scale])),
        ...small.flatMap((scale) => SIZES.slice(5).map((sizes) => [sizes, scale])),
      ]
    : SIZES.map((sizes) => [sizes, 1]);
  for (const [sizes, scale] of attempts) {
    apply(content, sizes, scale);
    if (!excessOf(content)) {
      break;
    }
  }
  return excessOf(content);
}

function recordOf(box, origin) {
  const { x, y, width, height } = box.getBoundingClientRect();
  const cells = [...(box.querySelector("tr")?.cells ?? [])];
  return {
    x: x - origin.x, y: y - origin.y, width, height, size: fontSize(box),
    columns: cells.map((cell) => cell.getBoundingClientRect().width),
    rows: all(box, "tr").map((row) => row.getBoundingClientRect().height),
  };
}

function fitSlide(slide) {
  const [title, source] = all(slide, ".title, .source");
  shrinkTitle(title);
  const excess = fitContent(slide.querySelector(".content"));
  const problems = [
    excess && `the content overflows: it is ${excess} in the smallest type`,
    isTooWide(title) && "the title overflows its line",
    isTooWide(source) && "the names of the sources overflow their line",
  ];
  return {
    problems: problems.filter(Boolean),
    title_size: fontSize(title),
    boxes: all(slide, ".box").map((box) => recordOf(box, slide.getBoundingClientRect())),
  };
}

addEventListener("load", () => {
  const records = all(document, ".slide").map(fitSlide);
  document.getElementById("layout").textContent = JSON.stringify(records);
});
