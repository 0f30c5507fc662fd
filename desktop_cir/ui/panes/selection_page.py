"""The side pane for a selected card: its picture, its product, and what the user gave it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from desktop_cir.library.content import PictureKey
from desktop_cir.library.pictures import Picture
from desktop_cir.library.products import Product
from desktop_cir.ui.panes import captions, details
from desktop_cir.ui.panes.picture_view import PictureView
from desktop_cir.ui.panes.product_facts import ProductFacts
from desktop_cir.ui.panes.shares import Shares
from desktop_cir.ui.panes.sidebar_entries import ICONS
from desktop_cir.ui.panes.thumb import Thumb
from desktop_cir.ui.picture_actions import PictureActions
from desktop_cir.ui.state.curator import Group
from desktop_cir.ui.state.extras import Extras, subject
from desktop_cir.ui.state.open_library import OpenLibrary
from desktop_cir.ui.widgets.buttons import Button
from desktop_cir.ui.widgets.layouts import STRETCH, Flow, column, panel, refill, row
from desktop_cir.ui.widgets.pills import Pill
from desktop_cir.ui.widgets.stars import Stars
from desktop_cir.ui.widgets.suggestion import Suggestion
from desktop_cir.ui.widgets.text import Label, Line, counted

VIEW_SIDE = 42
MAX_VIEWS = 20


class SelectionPage(details.Page):
    def __init__(self, library: OpenLibrary, actions: PictureActions) -> None:
        super().__init__()
        self._library, curation = library, actions.curation
        self._shown: object = None
        self._extras: object = None
        self._view, self.title = PictureView(library.images), Line(look="heading")
        self._offer = Line(look="muted", elide=Qt.TextElideMode.ElideRight)
        self._others = Label(look="small")
        self._note = Label(look="note", wrap=True)
        self._like = Button.for_action(actions.like, "thumbs-up")
        self._dislike = Button.for_action(actions.dislike, "thumbs-down")
        self._found = Button.for_action(actions.found, "check-circle")
        self.stars = Stars()
        self.stars.chosen.connect(curation.rate)
        self._write = Button.for_action(curation.note, "note")
        self._views, self._pills, self._sections = Flow(6), Flow(6), column()
        self._matches, self._product = column(), ProductFacts()
        self._views_row, self._pills_row = panel(self._views), panel(self._pills)
        self._suggested: object = None
        self._suggestions = Flow(6)
        self._suggestions_row = details.section("Suggested tags", [panel(self._suggestions)])[0]
        searching = row(
            *(self._like, self._dislike, Button.for_action(actions.as_reference, "target")),
            *(self._found, STRETCH),
            Button.for_action(actions.copy, "copy"),
            Button.for_action(actions.reveal, "folder-open"),
            Button.for_action(actions.open, "arrow-square-out"),
            gap=2,
        )
        curating = row(
            *(5, self.stars, STRETCH, self._write),
            Button.for_action(curation.tag, ICONS["tag"]),
            Button.for_action(curation.collect, ICONS["collection"]),
            gap=2,
        )
        self.lay_out(
            *(self._view, self._views_row, 2),
            column(self.title, self._offer, self._others, gap=2),
            column(searching, curating, gap=0),
            *(self._note, self._pills_row, self._suggestions_row),
            *(self._matches, self._product, self._sections),
        )

    def show_card(self, index: int) -> None:
        library, sheet = self._library, self._library.sheet
        picture, product, entry = sheet.picture(index), sheet.product(index), sheet.entry(index)
        if not picture and not product:
            return
        others, key = sheet.selection_size - 1, picture.key if picture else None
        self._others.setText(f"and {counted(others, 'other')} selected")
        self._others.setVisible(others > 0)
        self._like.set_lit(key in library.search.marks.liked)
        self._dislike.set_lit(key in library.search.marks.disliked)
        self._found.set_lit(library.labelling.is_found(key))
        self._found.setVisible(library.listing.is_search)
        self.stars.show_stars(sheet.stars(index))
        self._write.setVisible(entry is not None)
        self._note.setText(entry.note if entry else "")
        self._note.setVisible(bool(entry and entry.note))
        self._show_extras(library.extras.get(subject(picture, product)) or Extras())
        self._show_suggestions(None if others else key)
        result, chips = sheet.result(index), library.listing.reply.chips
        if (picture, product, result, chips) == self._shown:
            return
        self._shown = picture, product, result, chips
        self._show_picture(picture)
        self.title.setText(captions.title_of(picture, product))
        self._offer.setText(_offer(product) if product else "")
        self._offer.setVisible(product is not None)
        # A marked card stays on from an earlier reply, which may have had other chips.
        meets = result.meets if result and len(result.meets) == len(chips) else ()
        stack = result.stack if result and not product else ()
        copies = picture.copies if picture else ()
        meters = list(map(details.Meter, chips, meets))
        shares = [Shares(result.shares)] if result and result.shares else []
        how = details.section("How it matches", meters, gap=4)
        refill(self._matches, [*how, *details.section("Why it matched", shares)])
        self._product.show_product(product)
        sections = (
            details.section("Details", details.facts(picture) if picture else ()),
            details.section("Other copies", details.file_rows(library, copies), gap=4),
            details.section("Near-duplicates", details.file_rows(library, stack), gap=4),
        )
        refill(self._sections, (widget for each in sections for widget in each))

    def _show_picture(self, picture: Picture | None) -> None:
        self._view.setVisible(picture is not None)
        if picture:
            facts = picture.facts
            self._view.show_picture(picture.key, QSize(facts.width, facts.height), facts)

    def _show_extras(self, extras: Extras) -> None:
        if extras == self._extras:
            return
        self._extras = extras
        groups = [
            *(Group("collection", name) for name in extras.collections),
            *(Group("tag", name) for name in extras.tags),
        ]
        refill(self._pills, map(self._pill, groups))
        self._pills_row.setVisible(bool(groups))
        refill(self._views, self._thumbs(extras.views[:MAX_VIEWS]))
        self._views_row.setVisible(len(extras.views) > 1)

    def _show_suggestions(self, key: PictureKey | None) -> None:
        suggestions = self._library.tag_suggestions
        is_asked = self._library.thesaurus.words and self.isVisible()
        tags = suggestions.of(key) if key and is_asked else []
        if (key, tags) == self._suggested:
            return
        self._suggested, keys = (key, tags), [key] if key else []
        answer = suggestions.answer
        offers = (
            Suggestion(
                tag,
                f"Tag it “{tag}”",
                partial(answer, tag, keys, []),
                partial(answer, tag, [], keys),
            )
            for tag in tags
        )
        refill(self._suggestions, offers)
        self._suggestions_row.setVisible(bool(tags))

    def _pill(self, group: Group) -> Pill:
        library = self._library
        return Pill(
            group.name,
            ICONS[group.kind],
            partial(library.search.browse, group.scope),
            lambda: library.curator.remove(group, library.sheet.selection()),
        )

    def _thumbs(self, views: Sequence[Picture]) -> list[QWidget]:
        images, show = self._library.images, self._show_picture
        return [
            Thumb(images, each.key, VIEW_SIDE, each.path.name, clicked=partial(show, each))
            for each in views
        ]


def _offer(product: Product) -> str:
    stock = captions.warning_of(product) or ("In stock" if product.in_stock else "")
    return " · ".join(filter(None, (captions.price_of(product), stock, product.sku)))
