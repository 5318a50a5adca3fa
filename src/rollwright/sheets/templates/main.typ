#import "sheet.typ": sheet-pages
#import "cards.typ": card-pages

#let data = json(bytes(sys.inputs.data))

#set document(title: data.sheets.slice(0, calc.min(3, data.sheets.len())).map(s => s.name).join(", "), date: datetime.today())
#set page(paper: data.paper)
#set text(hyphenate: false, ligatures: false)

#if data.cards { card-pages(data.sheets) } else { data.sheets.map(sheet-pages).join() }
