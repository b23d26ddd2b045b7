-- Turns a formula inside a sentence into text with italics, subscripts and superscripts. Only
-- PowerPoint can show an equation inside a paragraph; LibreOffice drops the text around it.
function Math(formula)
  if formula.mathtype == "InlineMath" then
    -- As in TeX, "log" stands apart from its neighbours.
    local spaced = formula.text:gsub("(%w) *\\log", "%1\\,\\log"):gsub("\\log_2 ", "\\log_2\\,")
    local document = pandoc.Pandoc({ pandoc.Plain({ pandoc.Math("InlineMath", spaced) }) })
    local html = pandoc.write(document, "html", { html_math_method = "plain" })
    if not html:find("$", 1, true) then
      return pandoc.read(html, "html").blocks[1].content[1].content
    end
  end
end

local units = {}
for unit in ("ns µs ms s KB kB MB GB KiB MiB GiB GB/s TB/s GFLOP/s TFLOP/s"):gmatch("[^ ]+") do
  units[unit] = true
end

-- Keeps a number and its unit on one line.
function Inlines(inlines)
  for i = 2, #inlines - 1 do
    local before, gap, after = inlines[i - 1], inlines[i], inlines[i + 1]
    if (gap.t == "Space" or gap.t == "SoftBreak") and before.t == "Str" and after.t == "Str"
        and before.text:match("%d$") and units[after.text:gsub("[.,:;?)]+$", "")] then
      inlines[i] = pandoc.Str("\u{a0}")
    end
  end
  return inlines
end
