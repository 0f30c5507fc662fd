"""Turn the facts that feedback names into filters, where the library has the data for them."""

from collections.abc import Callable, Iterable, Sequence
from statistics import median

from desktop_cir.library.store import Store
from desktop_cir.search.facts import Fact
from desktop_cir.search.reply import FilterChip

MISSING = {
    "price": "There are no prices. Import a catalogue that has them.",
    "in stock": "There are no stock figures. Import a catalogue that has them.",
    "taken": "No picture says when it was taken.",
    "rating": "No picture has a rating yet.",
}
NO_PRICE_TO_COMPARE = "These pictures have no price to compare with. Type a limit, as in: under 50."


def filter_chips(
    store: Store, facts: Iterable[Fact], compared_with: Callable[[], Sequence[int]]
) -> tuple[FilterChip, ...]:
    """`compared_with` gives the pictures whose price "cheaper" starts from."""

    def chip(fact: Fact) -> FilterChip:
        if fact.field in MISSING and not store.has_data(fact.field):
            return FilterChip(fact.text, problem=MISSING[fact.field])
        if not (value := fact.value or _usual_price(store, compared_with())):
            return FilterChip(fact.text, problem=NO_PRICE_TO_COMPARE)
        return FilterChip(fact.text, f"{fact.field}{fact.operator}{value}")

    return tuple(map(chip, facts))


def _usual_price(store: Store, picture_ids: Sequence[int]) -> str:
    products = store.products.of(picture_ids).values()
    prices = [product.price for product in products if product.price is not None]
    return f"{median(prices):.4f}".rstrip("0").removesuffix(".") if prices else ""
