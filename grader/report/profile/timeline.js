// Draws each timeline of a profile's page on a canvas.
//
// A track may have far more spans than the canvas has pixels. So the time of each kind is added up
// for each column of pixels, and the column is divided among the kinds in that proportion: a short
// wait between long pieces of work stays visible, and is not exaggerated. A binary search finds the
// spans in view and the one under the pointer.
"use strict";
{
  const kinds = ["work", "wait", "overhead", "transfer"];
  const axisHeight = 22;
  const rightMargin = 76;
  const mostArrows = 600;

  const timeText = (seconds, digits = 3) => {
    const units = [[1, "s"], [1e-3, "ms"], [1e-6, "µs"]];
    const [size, unit] = units.find(([least]) => seconds >= least) ?? [1e-9, "ns"];
    return seconds === 0 ? "0" : `${Number((seconds / size).toPrecision(digits))} ${unit}`;
  };

  const element = (parent, tag, properties) =>
    parent.appendChild(Object.assign(document.createElement(tag), properties));

  // The index of the first span that ends at or after the time.
  const firstEndingAfter = (spans, time) => {
    let [low, high] = [0, spans.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      [low, high] = spans[middle][1] < time ? [middle + 1, high] : [low, middle];
    }
    return low;
  };

  const distanceToSegment = (x, y, [x1, y1, x2, y2]) => {
    const [dx, dy] = [x2 - x1, y2 - y1];
    const along = ((x - x1) * dx + (y - y1) * dy) / (dx * dx + dy * dy || 1);
    const nearest = Math.max(0, Math.min(1, along));
    return Math.hypot(x - x1 - nearest * dx, y - y1 - nearest * dy);
  };

  class Timeline {
    constructor(root) {
      this.data = JSON.parse(root.querySelector("script").textContent);
      this.rowHeight = this.data.tracks.length > 16 ? 18 : 32;
      this.start = 0;
      this.end = this.data.seconds;
      this.addTools(root.querySelector(".tools"));
      this.canvas = element(root, "canvas", { role: "img", ariaLabel: "Timeline" });
      this.canvas.style.height = `${axisHeight + this.rowHeight * this.data.tracks.length}px`;
      this.pen = this.canvas.getContext("2d");
      this.tooltip = element(root, "div", { className: "tooltip", hidden: true });
      this.listen();
      this.draw();
    }

    addTools(tools) {
      kinds.forEach((name, kind) => {
        if (this.data.tracks.some((track) => track.spans.some((span) => span[2] === kind))) {
          element(tools, "span", { className: "key", textContent: name })
            .style.setProperty("--key", `var(--${name})`);
        }
      });
      this.status = element(tools, "span", { className: "remark" });
      const buttons = element(tools, "span", { className: "buttons" });
      for (const [textContent, title, onclick] of [
        ["←", "Earlier", () => this.move(-0.4)],
        ["→", "Later", () => this.move(0.4)],
        ["+", "Zoom in", () => this.zoom(0.5)],
        ["−", "Zoom out", () => this.zoom(2)],
        ["All", "Show everything", () => this.show(0, this.data.seconds)],
      ]) {
        element(buttons, "button", { textContent, title, ariaLabel: title, onclick });
      }
    }

    listen() {
      const canvas = this.canvas;
      canvas.onpointerdown = (event) => {
        this.dragStart = event.offsetX;
        canvas.setPointerCapture(event.pointerId);
      };
      canvas.onpointermove = (event) => {
        if (this.dragStart === undefined) {
          this.explain(event);
          return;
        }
        this.tooltip.hidden = true;
        this.draw();
        this.pen.fillStyle = "rgb(128 128 128 / 0.35)";
        this.pen.fillRect(this.dragStart, 0, event.offsetX - this.dragStart, canvas.clientHeight);
      };
      canvas.onpointerup = (event) => {
        const ends = [this.dragStart ?? event.offsetX, event.offsetX].sort((a, b) => a - b);
        if (ends[1] - ends[0] > 4) {
          this.show(...ends.map((x) => this.timeAt(x)));
        }
      };
      canvas.onlostpointercapture = () => {
        this.dragStart = undefined;
        this.draw();
      };
      canvas.onpointerleave = () => (this.tooltip.hidden = true);
      canvas.ondblclick = () => this.show(0, this.data.seconds);
      canvas.addEventListener("wheel", (event) => {
        if (event.ctrlKey) {
          event.preventDefault();
          this.zoom(event.deltaY > 0 ? 1.25 : 0.8, this.timeAt(event.offsetX));
        }
      }, { passive: false });
      new ResizeObserver(() => this.draw()).observe(canvas);
      matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    }

    show(start, end) {
      const all = this.data.seconds;
      const length = Math.min(all, Math.max(end - start, all * 1e-7));
      this.start = Math.max(0, Math.min(start, all - length));
      this.end = this.start + length;
      this.draw();
    }

    move(share) {
      const step = share * (this.end - this.start);
      this.show(this.start + step, this.end + step);
    }

    zoom(factor, centre = (this.start + this.end) / 2) {
      this.show(centre - (centre - this.start) * factor, centre + (this.end - centre) * factor);
    }

    xOf(time) {
      return this.left + ((time - this.start) / (this.end - this.start)) * this.width;
    }

    timeAt(x) {
      return this.start + ((x - this.left) / this.width) * (this.end - this.start);
    }

    middleOf(track) {
      return axisHeight + (track + 0.5) * this.rowHeight;
    }

    colour(name) {
      return getComputedStyle(this.canvas).getPropertyValue(`--${name}`);
    }

    // As much of the text as fits.
    write(text, x, y, room) {
      let length = Math.min(text.length, Math.floor(room / 4));
      while (length > 0 && this.pen.measureText(text.slice(0, length)).width > room) {
        --length;
      }
      this.pen.fillText(length < text.length ? `${text.slice(0, length - 1)}…` : text, x, y);
    }

    draw() {
      const { canvas, pen, data } = this;
      canvas.width = canvas.clientWidth * devicePixelRatio;
      canvas.height = canvas.clientHeight * devicePixelRatio;
      pen.scale(devicePixelRatio, devicePixelRatio);
      pen.font = "12px system-ui, sans-serif";
      pen.textBaseline = "middle";
      const widest = Math.max(...data.tracks.map((track) => pen.measureText(track.name).width));
      this.left = Math.ceil(Math.min(widest, 160) + 12);
      this.width = Math.max(1, canvas.clientWidth - this.left - rightMargin);
      this.drawAxis();
      data.tracks.forEach((track, index) => this.drawTrack(track, this.middleOf(index)));
      this.drawMessages();
    }

    drawAxis() {
      const rough = ((this.end - this.start) * 100) / this.width;
      const power = 10 ** Math.floor(Math.log10(rough));
      const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
      for (let tick = Math.ceil(this.start / step); tick * step <= this.end; ++tick) {
        const x = Math.round(this.xOf(tick * step));
        this.pen.fillStyle = this.colour("line");
        this.pen.fillRect(x, 4, 1, this.canvas.clientHeight);
        this.pen.fillStyle = this.colour("faint");
        this.pen.fillText(timeText(tick * step, 10), x + 4, 10);
      }
    }

    drawTrack({ name, spans }, middle) {
      const { pen, left, width } = this;
      const height = this.rowHeight * 0.7;
      const filled = kinds.map(() => new Float64Array(width));
      const wide = [];
      let i = firstEndingAfter(spans, this.start);
      for (; i < spans.length && spans[i][0] <= this.end; ++i) {
        const [start, end, kind, label] = spans[i];
        const from = Math.max(0, this.xOf(start) - left);
        const to = Math.min(width, this.xOf(end) - left);
        for (let column = Math.floor(from); column < to; ++column) {
          filled[kind][column] += Math.min(to, column + 1) - Math.max(from, column);
        }
        if (to - from > 6) {
          wide.push([left + from, to - from, kind, this.data.labels[label][0]]);
        }
      }
      const stacked = new Float64Array(width);
      filled.forEach((shares, kind) => {
        pen.fillStyle = this.colour(kinds[kind]);
        shares.forEach((share, column) => {
          if (share > 0) {
            const part = Math.max(share * height, 2);
            stacked[column] = Math.min(height, stacked[column] + part);
            pen.fillRect(left + column, middle + height / 2 - stacked[column], 1, part);
          }
        });
      });
      for (const [x, room, kind, label] of wide) {
        pen.fillStyle = this.colour("card");
        pen.fillRect(Math.floor(x), middle - height / 2, x > left ? 1 : 0, height);
        pen.fillStyle = kinds[kind] === "wait" ? this.colour("text") : "#0b0e14";
        if (room > 64) {
          this.write(label, x + 5, middle, room - 12);
        }
      }
      const work = filled[0].reduce((sum, share) => sum + share, 0) / width;
      pen.fillStyle = this.colour("faint");
      pen.fillText(`${Math.round(100 * work)}% work`, left + width + 8, middle);
      pen.fillStyle = this.colour("text");
      this.write(name, 0, middle, left - 8);
    }

    drawMessages() {
      const pen = this.pen;
      const inView = this.data.messages.filter(
        ([, , sent, received]) => received >= this.start && sent <= this.end);
      const stride = Math.ceil(inView.length / mostArrows);
      this.arrows = inView.filter((_, i) => i % stride === 0).map((message) => {
        const [from, to, sent, received] = message;
        const ends = [this.xOf(sent), this.middleOf(from), this.xOf(received), this.middleOf(to)];
        return { message, ends };
      });
      const shown = stride > 1 ? `${this.arrows.length} of ${inView.length}` : inView.length;
      this.status.textContent = `${timeText(this.end - this.start)} in view` +
        (this.data.messages.length > 0 ? `; messages shown: ${shown}` : "");
      pen.save();
      pen.beginPath();
      pen.rect(this.left, 0, this.width, this.canvas.clientHeight);
      pen.clip();
      pen.strokeStyle = pen.fillStyle = this.colour("text");
      pen.globalAlpha = this.arrows.length > 100 ? 0.25 : 0.8;
      for (const { ends: [x1, y1, x2, y2] } of this.arrows) {
        const angle = Math.atan2(y2 - y1, x2 - x1);
        pen.beginPath();
        pen.moveTo(x1, y1);
        pen.lineTo(x2, y2);
        pen.stroke();
        pen.beginPath();
        pen.moveTo(x2, y2);
        pen.arc(x2, y2, 7, angle + Math.PI - 0.4, angle + Math.PI + 0.4);
        pen.fill();
      }
      pen.restore();
    }

    // The lines of the tooltip; none if there is nothing at that point.
    describe(x, y) {
      const { tracks, labels } = this.data;
      const index = Math.floor((y - axisHeight) / this.rowHeight);
      if (x < this.left || x > this.left + this.width || !tracks[index]) {
        return [];
      }
      const { name, spans } = tracks[index];
      const near = [0, 2].map((slack) => spans[firstEndingAfter(spans, this.timeAt(x - slack))]);
      const span = near.find((one) => one && one[0] <= this.timeAt(x)) ??
        near.find((one) => one && one[0] <= this.timeAt(x + 2));
      const lines = [];
      if (span) {
        const [start, end, kind, label] = span;
        const what = `${kinds[kind]} for ${timeText(end - start)}, from ${timeText(start, 6)}`;
        lines.push(`${name}: ${what}`, ...labels[label].filter(Boolean));
      }
      const arrow = this.arrows.find(({ ends }) => distanceToSegment(x, y, ends) < 3);
      if (arrow) {
        const [from, to, sent, received, bytes] = arrow.message;
        lines.push(`Message from ${tracks[from].name} to ${tracks[to].name}: ${bytes} bytes, ` +
          `received after ${timeText(Math.max(0, received - sent))}`);
      }
      return lines;
    }

    explain(event) {
      const { tooltip } = this;
      tooltip.textContent = this.describe(event.offsetX, event.offsetY).join("\n");
      tooltip.hidden = tooltip.textContent === "";
      tooltip.style.left = "0";
      const room = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
      tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, room))}px`;
      tooltip.style.top = `${Math.max(0, event.clientY - tooltip.offsetHeight - 10)}px`;
    }
  }

  document.querySelectorAll(".timeline").forEach((root) => new Timeline(root));
}
