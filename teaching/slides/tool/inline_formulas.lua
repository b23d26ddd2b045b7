-- Turns a formula inside a sentence into text with italics, subscripts and superscripts. Only
-- PowerPoint can show an equation inside a paragraph; LibreOffice drops the text around it.
function Math(formula)
  if formula.mathtype == "InlineMath" then
    local html = pandoc.write(pandoc.Pandoc({ pandoc.Plain({ formula }) }), "html")
    if not html:find("$", 1, true) then
      return pandoc.read(html, "html").blocks[1].content[1].content
    end
  end
end
