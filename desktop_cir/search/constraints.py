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
    store: Store,
    facts: Iterable[Fact],
    reference: Sequence[int],
    best_under: Callable[[Sequence[str]], Sequence[int]],
) -> tuple[FilterChip, ...]:
    """`best_under` gives the best pictures that meet some conditions."""
    chips: list[FilterChip] = []
    for fact in facts:
        if fact.field in MISSING and not store.has_data(fact.field):
            chips.append(FilterChip(fact.text, problem=MISSING[fact.field]))
        elif fact.value:
            chips.append(FilterChip(fact.text, f"{fact.field}{fact.operator}{fact.value}"))
        else:
            earlier = [chip.condition for chip in chips if chip.condition]
            chips.append(_relative(store, fact, reference, earlier, best_under))
    return tuple(chips)


def _relative(
    store: Store,
    fact: Fact,
    reference: Sequence[int],
    earlier: list[str],
    best_under: Callable[[Sequence[str]], Sequence[int]],
) -> FilterChip:
    """Cheaper than the reference at first. Once the price is limited, than what is then shown."""
    latest: list[str] = []
    for _ in range(fact.steps):
        conditions = earlier + latest
        is_limited = any(condition.startswith("price") for condition in conditions)
        price = "" if is_limited else _usual_price(store, reference)
        if price := price or _usual_price(store, best_under(conditions)):
            latest = [f"price{fact.operator}{price}"]
    if not latest:
        return FilterChip(fact.text, problem=NO_PRICE_TO_COMPARE)
    return FilterChip(fact.text, latest[0])


def _usual_price(store: Store, picture_ids: Sequence[int]) -> str:
    products = store.products.of(picture_ids).values()
    prices = [product.price for product in products if product.price is not None]
    return f"{median(prices):.2f}".removesuffix(".00") if prices else ""
