// Added to a profile's page by profile_command_test.cpp. It uses the page as a reader would, and
// replaces it with what it saw, as JSON.
"use strict";
{
  const canvas = document.querySelector("canvas");
  const box = canvas.getBoundingClientRect();
  const status = () => document.querySelector(".timeline .remark").textContent;
  const pixels = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  const seen = {
    attacked: "attacked" in window,
    injected: document.querySelectorAll("img").length,
    line: document.querySelector("#answer-0-2 .code").textContent,
    comments: document.querySelectorAll(".source .comment").length,
    points: document.querySelectorAll(".roofline .point").length,
    canvases: document.querySelectorAll("canvas").length,
    painted: pixels.filter((value, i) => i % 4 === 3 && value > 0).length / (pixels.length / 4),
    brokenLinks: [...document.links].filter((link) => !document.querySelector(link.hash)).length,
    requests: performance.getEntriesByType("resource").length,
    overflows: document.documentElement.scrollWidth > document.documentElement.clientWidth,
    whole: status(),
  };
  for (let i = 0; i < 10; ++i) {
    document.querySelector("button[title='Zoom in']").click();
  }
  seen.zoomed = status();
  canvas.dispatchEvent(
    new PointerEvent("pointermove", { clientX: box.left + box.width / 3, clientY: box.top + 38 }));
  seen.tooltip = document.querySelector(".tooltip").textContent;
  document.body.textContent = JSON.stringify(seen).replace(
    /[<>&]/g, (letter) => `\\u00${letter.charCodeAt(0).toString(16)}`);
}
