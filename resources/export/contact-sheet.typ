// The contact sheet. Its data comes from desktop_cir/export/contact_sheet.py.
#let sheet = json("sheet.json")
#let (ink, muted, hairline) = (rgb("#1c1c22"), rgb("#74747e"), rgb("#e4e3e0"))
#let serif = "Libertinus Serif" // Typst carries this font itself.
#let sans = ("Inter", "Helvetica Neue", "Segoe UI", "Noto Sans", "DejaVu Sans", serif)

#let (paper-width, margin, gutter) = (210mm, 16mm, 6mm)
#let across = if sheet.shape < 0.9 or sheet.cards.len() > 36 { 4 } else { 3 }
#let tile-width = (paper-width - 2 * margin - (across - 1) * gutter) / across

// A card must fit on one page, however long a description is.
#let brief(words, most) = {
  let letters = words.split().join(" ", default: "").clusters()
  if letters.len() > most { letters.slice(0, most).join().trim() + "…" } else { letters.join() }
}

#set document(title: sheet.title)
#set text(font: sans, size: 8pt, fill: ink)
#set par(leading: 0.55em, spacing: 0.75em)
// File names and addresses have no spaces to break at.
#show regex("[!-~]{24,}"): word => word.text.clusters().join(sym.zws)
#set page(
  paper: "a4",
  margin: (x: margin, top: 16mm, bottom: 19mm),
  footer: context text(7pt, muted)[
    #brief(sheet.title, 80) #h(1fr) #counter(page).display("1 / 1", both: true)
  ],
)

#let tile(card) = block(
  width: tile-width,
  height: tile-width / sheet.shape,
  fill: rgb(card.backdrop),
  breakable: false,
  stroke: 0.4pt + hairline,
  below: 2.6mm,
  if card.picture == none {
    align(center + horizon, text(muted)[No picture])
  } else {
    image(card.picture, width: 100%, height: 100%, fit: "contain")
  },
)

#let caption(card) = {
  if card.title != "" { par(text(weight: "medium", brief(card.title, 90))) }
  if card.sku + card.price != "" {
    block(above: 0.75em, grid(
      columns: (1fr, auto),
      column-gutter: 2mm,
      align: bottom,
      text(7pt, muted, brief(card.sku, 40)), card.price,
    ))
  }
  for (name, value) in card.details {
    par(text(7pt)[#text(muted, brief(name, 40)) #h(0.3em) #brief(value, 140)])
  }
  if card.note != "" { par(text(8.5pt, font: serif, style: "italic", brief(card.note, 240))) }
}

#grid(
  columns: (1fr, auto),
  column-gutter: 8mm,
  align: bottom,
  text(26pt, font: serif, brief(sheet.title, 200)), text(muted, sheet.summary),
)
#block(above: 4.5mm, below: 7mm, line(length: 100%, stroke: 0.5pt + ink))

#grid(
  columns: (tile-width,) * across,
  column-gutter: gutter,
  row-gutter: 7mm,
  ..sheet.cards.map(card => grid.cell(
    breakable: card.details.len() > 8, // So many may not fit on one page.
    tile(card) + caption(card),
  )),
)
