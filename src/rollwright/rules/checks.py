"""What can be wrong with rules whose keys and types are right."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import inf
from typing import TYPE_CHECKING

from rollwright import limits
from rollwright.dice.table import span
from rollwright.errors import InvalidError
from rollwright.rules.documents import matches, names_in, undotted
from rollwright.rules.patterns import list_ids
from rollwright.rules.schema import Amount, FromTable, Method, Path, Problem, Rules
from rollwright.words import slug, suggestion

if TYPE_CHECKING:
    from rollwright.rules.rulebook import Rulebook

RESERVED = ("name", "notes", "archetype", "budget", "spending")
_ID = re.compile(r"[\w+#-]+")


def size_problems(rules: Rules) -> Iterator[Problem]:
    count = sum(1 + len(rule.specialities or ()) for rule in rules.all_traits().values())
    if count > limits.TRAITS:
        yield Problem(("traits",), f"there are {count:,} traits and the limit is {limits.TRAITS}.")


def name_problems(book: "Rulebook") -> Iterator[Problem]:
    """Ids that cannot be typed, names of things that do not exist, and unreadable dice."""
    yield from _ids(book)
    for reference in book.rules.references:
        for path, value in matches(book.document, undotted(reference.pattern)):
            for name in names_in(value):
                if reference.section != "traits":
                    known = getattr(book.rules, reference.section)
                    yield from missing(path, name, reference.section, known)
                elif book.traits.get(name) is None:
                    yield from missing(path, name, "traits", book.traits.words)
    for pattern in ("traits.*.roll", "tables.*.roll", "methods.*.budget", "methods.*.rolls.*"):
        for path, value in matches(book.document, undotted(pattern)):
            if isinstance(value, str):
                yield from refusal(path, book.dice, value)
    for name in book.rules.names:
        yield from pattern_problems(("names",), name, book.rules)


def value_problems(book: "Rulebook") -> Iterator[Problem]:
    for id, table in book.tables.items():
        yield from (Problem(("tables", id, "rows"), text) for text in table.problems())
    yield from _traits(book)
    yield from _options(book)
    for id, method in book.rules.methods.items():
        yield from _method(book, id, method)
    yield from _caps(book)
    yield from _archetypes(book)
    for id, guide in book.guides.items():
        yield from (Problem(("guides", id, "levels"), text) for text in guide.problems())
    for id, rows in book.conversions.items():
        yield from (Problem(("conversions", id, "by_level"), text) for text in rows.problems())
    for id, remark in book.rules.remarks.items():
        if remark.below is None and remark.above is None:
            yield Problem(("remarks", id), "a remark needs below or above.")
    for key in ("headings", "unlevelled"):
        for kind in getattr(book.rules.sheet, key):
            yield from missing(("sheet", key), kind, "kinds of trait", book.traits.kinds)
    yield from book.rules.problems(book)


def missing(path: Path, name: str, section: str, known: Iterable[str]) -> Iterator[Problem]:
    names = list(known)
    if name not in names:
        yield Problem(path, f"'{name}' is not among the {section}. {suggestion(name, names)}")


def refusal(path: Path, read: Callable[[str], object], value: object) -> Iterator[Problem]:
    """The problem, if `read` refuses a value."""
    try:
        read(str(value))
    except InvalidError as error:
        yield Problem(path, error.summary)


def pattern_problems(path: Path, pattern: str, rules: Rules) -> Iterator[Problem]:
    for id in list_ids(pattern):
        yield from missing(path, id, "lists", rules.lists)


def _ids(book: "Rulebook") -> Iterator[Problem]:
    taken = dict.fromkeys(RESERVED, "Rollwright itself")
    for section in ("options", *book.rules.trait_sections):
        for id in getattr(book.rules, section):
            family, colon, word = id.partition(":")
            if colon and section == "traits":
                open_traits = [spec.id for spec in book.traits.families.values() if spec.is_open]
                yield from missing((section, id), family, "traits with specialities", open_traits)
                if word != slug(word) or not word:
                    yield Problem((section, id), f"write this id as '{family}:{slug(word)}'.")
            elif not _ID.fullmatch(id) or not slug(id):
                yield Problem((section, id), "an id has only letters, digits and hyphens.")
            elif slug(id) in taken:
                yield Problem((section, id), f"this id is already used by {taken[slug(id)]}.")
            else:
                taken[slug(id)] = f"{section}.{id}"


def _traits(book: "Rulebook") -> Iterator[Problem]:
    for id, rule in book.rules.traits.items():
        path, spec = ("traits", id), book.traits[id]
        if not spec.kind:
            text = 'a new trait needs a kind, such as "skill" or "attribute".'
            yield Problem((*path, "kind"), text)
        if not spec.lowest <= spec.start <= spec.highest and spec.curve:
            levels = span(spec.lowest, spec.highest)
            yield Problem(path, f"it starts at {spec.start}, outside its levels of {levels}.")
        elif spec.lowest > spec.highest:
            yield Problem(path, f"its min of {spec.lowest} is above its max of {spec.highest}.")
        if sum(way is not None for way in (spec.rule.curve, spec.rule.roll, spec.rule.table)) > 1:
            yield Problem(path, "a trait has only one of curve, roll and table.")
        if spec.is_open and (rule.roll or rule.table or spec.start):
            yield Problem(path, "a trait with specialities starts at 0 and cannot be rolled.")
        for word in [*(rule.specialities or ()), *(rule.aliases or {}).values()]:
            if not slug(word):
                yield Problem(path, f"the speciality '{word}' has no letters or digits.")


def _options(book: "Rulebook") -> Iterator[Problem]:
    for id, option in book.options.items():
        path, rule = ("options", id), option.rule
        if rule.choices_from and not option.choices:
            text = f"'{rule.choices_from}' is not a section with entries, such as tables."
            yield Problem((*path, "choices_from"), text)
        if rule.speciality_of and not book.traits[rule.speciality_of].is_open:
            yield Problem((*path, "speciality_of"), f"'{rule.speciality_of}' has no specialities.")
            continue
        if rule.default is not None:
            yield from refusal((*path, "default"), option.read, rule.default)
        elif (rule.is_number or rule.speciality_of) and not book.rules.steps:
            yield Problem((*path, "default"), "this key is missing.")
        for name, level in rule.titles.items():
            yield from refusal((*path, "titles", name), option.read, level)
        for choice, implied in rule.implies.items():
            yield from missing((*path, "implies"), choice, "choices", option.choices)
            for other, value in implied.items():
                yield from refusal(
                    (*path, "implies", choice, other), book.options[other].read, value
                )
    for id, requirement in book.rules.requirements.items():
        yield from _option_values(book, ("requirements", id, "when"), requirement.when)


def _option_values(
    book: "Rulebook", path: Path, values: Mapping[str, list[str]]
) -> Iterator[Problem]:
    for id, words in values.items():
        for word in words:
            yield from refusal((*path, id), book.options[id].read, word)


def _method(book: "Rulebook", id: str, method: Method) -> Iterator[Problem]:
    path, options = ("methods", id), book.options_of(id)
    if isinstance(method.budget, str):
        low, high = book.dice(method.budget).bounds
        if low < 0 or limits.BUDGET < high < inf:
            text = f"these dice give {span(low, high)}, and a budget is 0 to {limits.BUDGET:,}."
            yield Problem((*path, "budget"), text)
    elif isinstance(method.budget, Amount):
        yield from _amount(book, (*path, "budget"), method.budget, options)
    if method.budget is not None and (method.conversion or method.overrides):
        yield Problem(path, "a method with a budget cannot have a conversion or overrides.")
    with_option = {option.rule.speciality_of for option in options.values()}
    for key in [*method.levels, *method.rolls]:
        spec = book.traits[key]
        if spec.is_open and key not in with_option:
            yield Problem(path, f"'{key}' needs a speciality, as in {book.traits.example(spec)}.")
        if method.budget is not None and spec.curve:
            yield Problem(path, f"'{key}' is bought with the budget, so it cannot also be set.")
    for key, roll in method.rolls.items():
        if not isinstance(roll, FromTable):
            continue
        if (roll.table is None) == (roll.table_option is None):
            yield Problem((*path, "rolls", key), "give either table or table_option.")
        elif roll.table_option:
            choosing = [
                o.id
                for o in options.values()
                if o.rule.default and o.choices and set(o.choices) <= book.tables.keys()
            ]
            what = "method's options that choose a table and have a default"
            yield from missing((*path, "rolls", key), roll.table_option, what, choosing)


def _amount(book: "Rulebook", path: Path, rule: Amount, known: Iterable[str]) -> Iterator[Problem]:
    yield from missing((*path, "of"), rule.of, "options", known)
    option = book.options.get(rule.of)
    if option is None:
        return
    low, high = option.bounds
    if rule.values is None:
        if not option.rule.is_number:
            yield Problem(path, f"'{rule.of}' is not a number, so this needs values.")
    elif not option.choices and (not option.rule.is_number or high - low > 1000):
        yield Problem(path, f"'{rule.of}' needs choices, or a min and a max, to have values.")
    else:
        possible = option.choices or [str(n) for n in range(int(low), int(high) + 1)]
        for value in possible:
            if value not in rule.values:
                yield Problem((*path, "values"), f"there is no value for {rule.of} {value}.")
        for value in rule.values:
            if not value.isdigit():  # numbers beyond the option's range do no harm
                yield from missing((*path, "values"), value, f"values of {rule.of}", possible)


def _caps(book: "Rulebook") -> Iterator[Problem]:
    known = [*book.options, "budget"]
    for id, caps in book.rules.classes.items():
        for key, cap in (("soft_cap", caps.soft_cap), ("hard_cap", caps.hard_cap)):
            if isinstance(cap, Amount):
                yield from _amount(book, ("classes", id, key), cap, known)
    for id, refund_cap in book.rules.refund_caps.items():
        if isinstance(refund_cap.most, Amount):
            yield from _amount(book, ("refund_caps", id, "most"), refund_cap.most, known)
        for kind in refund_cap.kinds:
            yield from missing(
                ("refund_caps", id, "kinds"), kind, "kinds of trait", book.traits.kinds
            )


def _archetypes(book: "Rulebook") -> Iterator[Problem]:
    for id, archetype in book.rules.archetypes.items():
        path = ("archetypes", id)
        yield from _option_values(book, (*path, "options"), archetype.options)
        budgets = [m.budget.of for m in book.rules.methods.values() if isinstance(m.budget, Amount)]
        for key in archetype.options:
            if book.options[key].rule.is_number or key in budgets:
                text = "an archetype cannot choose a number, or an option that sets the budget."
                yield Problem((*path, "options", key), text)
        for key in [*archetype.shares, *archetype.needs, *archetype.below]:
            spec = book.traits[key]
            if spec.curve is None:
                yield Problem(path, f"'{key}' has no curve, so points cannot be spent on it.")
            elif spec.is_open and not book.traits.specialities(key):
                yield Problem(path, f"'{key}' lists no specialities, so name one: {key}:NAME.")
