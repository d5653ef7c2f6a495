"""An answer in a few plain sentences, for the top of the Rules page and of the report."""

from miner.analysis.answer import Answer
from miner.analysis.listing import drivers
from miner.genes.choosing import conditions_of
from miner.model.chance import ALPHA
from miner.model.words import class_text, counted, p_text, percent
from miner.rules.evidence import share_covered
from miner.rules.ranking import Ranking
from miner.rules.significant import SignificantRules

MOST_NAMED_DRIVERS = 3


def _sound(answer: Answer) -> Ranking:
    """Every rule that beats chance, whatever the filter."""
    assert answer.ranking is not None
    return answer.ranking.where(answer.ranking.table["beats_chance"])


def headline(answer: Answer) -> str:
    sound, rules = _sound(answer), answer.rules
    if not sound:
        return "Nothing here beats chance" + ("" if answer.complete else " so far")
    if rules.target is not None and answer.data.genes and answer.settings["class_rows"]:
        return "What the listed genes have in common"
    if rules.target is not None:
        return f"What sets the group apart: {class_text(answer.data, rules.target)}"
    if answer.question == "partners":
        items = counted(len(set(sound.in_order().antecedents.items.tolist())), "items")
        return f"What {items} {'rarely meet' if rules.avoid else 'go with'}"
    if answer.question == "worth":
        return f"{counted(len(sound), 'bundles')}, the most valuable first"
    if answer.question == "conditions":
        explained = conditions_of(answer.data, _consequents(sound))
        return (
            f"What explains {explained[0] if len(explained) == 1 else counted(len(explained), 'conditions')}"
        )
    findings = len(sound.findings()) if answer.sky is not None else int(sound.table["driver"].sum())
    return f"{counted(findings, 'findings')} that beat{'s' * (findings == 1)} chance"


def lead(answer: Answer) -> list[str]:
    """What to know before reading the table."""
    return [*_result(answer), *_customers(answer), *_background(answer)]


def _customers(answer: Answer) -> list[str]:
    assert answer.ranking is not None
    table = answer.ranking.table
    if habits := int(((table["p_adjusted"] <= ALPHA) & ~table["beats_chance"]).sum()):
        return [
            "The group is mostly other customers than the rest, so a rule must also hold when each "
            f"counts once. That rules out {counted(habits, 'rules')} as the habits of a few."
        ]
    return []


def _background(answer: Answer) -> list[str]:
    """What genes are compared with, and which terms were tested."""
    data, least, most = answer.data, answer.settings["min_term_size"], answer.settings["max_term_size"]
    if not (data.genes and data.genes.from_files):
        return []
    words = f"The background is the {counted(len(data), 'genes')} {data.genes.background}"
    if answer.rules.target is not None:
        words += f"; the group has {data.in_class(answer.rules.target).sum():,}"
    sizes = f"{least or 1:,} to {most:,}" if most else f"at least {least or 1:,}"
    return [f"{words}." + (f" Terms of {sizes} genes are used." if least or most else "")]


def _result(answer: Answer) -> list[str]:
    sound = _sound(answer)
    if not sound:
        return [_nothing(answer), _advice(answer)]
    if answer.question == "group":
        return _group(answer, sound)
    if answer.question == "conditions":
        return [f"{_main_terms(sound)} {_tried(answer, sound)}"]
    if answer.question == "partners":
        meet = "less" if answer.rules.avoid else "more"
        return [
            f"Each item's strongest partners, up to {answer.settings['top']}: they meet {meet} often "
            "than chance allows."
        ]
    if answer.question == "worth":
        return [
            "Items of like price that are each other's closest partners, and sell together more often than "
            "chance allows."
        ]
    if answer.sky is not None:
        rules, patterns = counted(len(answer.rules), "rules"), counted(len(answer.sky), "skypatterns")
        return [
            f"{rules} from {patterns}, of which {len(sound):,} beat chance. "
            f"Rules on the same {answer.data.row_noun} make one finding."
        ]
    return [f"{_tried(answer, sound)} The findings are the few distinct explanations among them."]


def _consequents(rules: Ranking) -> list[str]:
    """Per line, the item that a significant rule leads to."""
    return [rules.data.items[item] for item in rules.in_order().consequents.items]


def _main_terms(sound: Ranking) -> str:
    """The strongest drivers in each direction."""
    main = sound.where(sound.table["driver"])
    sentences = []
    for word, side in (("Up", "_over"), ("Down", "_under")):
        if rules := main.where([item.endswith(side) for item in _consequents(main)]):
            terms = rules.in_words()["if"].unique()[:MOST_NAMED_DRIVERS]
            sentences.append(f"{word}: {'; '.join(terms)}.")
    return " ".join(sentences)


def _tried(answer: Answer, sound: Ranking) -> str:
    assert isinstance(answer.rules, SignificantRules)
    longest = counted(answer.max_antecedent or 1, "terms" if answer.data.genes else "conditions")
    return (
        f"Of {counted(answer.rules.tried, 'possible rules')} of up to {longest}, {len(sound):,} beat chance."
    )


def _group(answer: Answer, sound: Ranking) -> list[str]:
    main = drivers(sound)
    if not main:
        return [_tried(answer, sound)]
    inside, outside = share_covered(main.in_order())
    first = main.head(1).in_words()["if"].iloc[0]
    subject = (
        f"{len(main):,} drivers, led by {first}, together cover"
        if len(main) > 1
        else f"The driver is {first}. It covers"
    )
    sentences = [f"{subject} {percent(inside)} of the group, and {percent(outside)} of the others."]
    singles = sound.where(sound.table["length"] == 1).sorted_by("confidence")
    surest = ""
    if singles:
        sign = singles.head(1).in_words().iloc[0]
        surest = (
            f"The surest single sign is {sign['if']}: {sign['count']:,} of {sign['antecedent_count']:,}. "
        )
    return [*sentences, surest + _tried(answer, sound)]


def _nothing(answer: Answer) -> str:
    rules, noun = answer.rules, answer.data.row_noun
    if _customers(answer):
        return "No rule is stronger than a random choice of customers would give."
    if len(rules):
        return (
            f"The search found {counted(len(rules), 'rules')}, but items scattered over the {noun} at "
            "random would give rules as strong. Do not act on them."
        )
    if answer.sky is None:
        return f"No rule is stronger than items scattered over the {noun} at random would give."
    if len(answer.sky):
        return (
            f"The search found {counted(len(answer.sky), 'patterns')} but no rule. A rule needs an item that "
            f"some {noun} lack, and another that its side allows."
        )
    return "No pattern meets these settings."


def _advice(answer: Answer) -> str:
    settings, data = answer.settings, answer.data
    narrowing = (
        "include",
        "include_any",
        "forbid",
        "without",
        "where",
        "antecedent",
        "consequent",
        "min_support",
        "min_length",
    )
    helps = [f"more {data.row_noun}"]
    if data.genes is None and settings["level"] is None:
        helps.append("categories in place of single items")
    if data.reading.get("layout") == "long":
        helps.append(
            "larger baskets, such as all that a customer bought (choose the basket on the Data page)"
        )
    if answer.sky is not None:
        helps.append("the question “What goes with each item?”, which tests every pair")
    if any(settings[name] for name in narrowing):
        helps.insert(0, "looser settings in the sidebar")
    return f"What could help: {'; '.join(helps)}."


def verdict(rule: Ranking) -> str:
    """Whether the first rule of this ranking beats chance."""
    line = rule.table.iloc[0]
    p = p_text(line["p_adjusted"])
    if not line["beats_chance"] and line["p_adjusted"] <= ALPHA:
        return "It could be chance: it does not hold up when each customer counts once."
    if not line["beats_chance"]:
        return f"It could be chance, given all the rules that could have been tried (adjusted p: {p})."
    return f"It beats chance, even allowing for all the rules that could have been tried (adjusted p: {p})."
