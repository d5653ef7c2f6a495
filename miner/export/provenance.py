"""What made a result, for the report and the workbook: enough to repeat it, and to cite it."""

from datetime import datetime

import pandas as pd

from miner.analysis.answer import Answer
from miner.analysis.options import MINED, VIEW
from miner.analysis.questions import QUESTIONS
from miner.analysis.settings import Settings
from miner.engine.version import VERSION
from miner.model.chance import ALPHA
from miner.model.words import class_text, counted

INCOMPLETE = "The search was stopped early, so these are the best found by then, and better ones may exist."


def provenance(analysis: Settings, answer: Answer) -> pd.DataFrame:
    """A line for each fact about how the `analysis` gave this `answer`, in the columns What and Value."""
    data = answer.data
    # The settings of other pages did not shape an answer with rules. The question is named in any case.
    used = analysis if answer.ranking is None else Settings(**analysis.given(MINED + VIEW))
    facts = [
        *([] if answer.complete else [("Incomplete", INCOMPLETE)]),
        ("Made by", f"Skyminer {VERSION}"),
        ("Date", f"{datetime.now().astimezone():%Y-%m-%d %H:%M %z}"),
        *([("Sample", f"{analysis.title}. {analysis.credit}")] if analysis["sample"] else []),
        *(("File", f"{file.name} (SHA-256 {file.checksum})") for file in used.files()),
        ("Mined", f"{counted(len(data), data.row_noun)}, {counted(len(data.items), 'items')}"),
        *([] if answer.ranking is None else [("Question", QUESTIONS[answer.question].title)]),
        *(
            (f"Setting: {title}", value)
            for title, value in used.replace(sample=None, question=None).in_words()
        ),
        *(("Note", note) for note in (*data.notes, *answer.caveats)),
        ("For a methods section", methods(answer)),
    ]
    return pd.DataFrame(facts, columns=["What", "Value"])


def methods(answer: Answer) -> str:
    """How the `answer` was reached, in words for a paper's methods section."""
    data = answer.data
    size = f"{counted(len(data), data.row_noun)} with {counted(len(data.items), 'items')}"
    sentences = [f"We analysed {size} in Skyminer {VERSION}, {_search(answer)}."]
    if answer.ranking is not None:
        sound = int(answer.ranking.table["beats_chance"].sum())
        # Only the miners that test as they search are given the setting.
        alpha = ALPHA if answer.sky is not None else min(ALPHA, answer.settings["alpha"])
        sentences.append(
            "Each rule was tested with Fisher's one-sided exact test, Bonferroni-corrected in layers by rule "
            "length for all the rules that could have been tried (Webb, 2008). "
            f"We report {counted(sound, 'rules')} with an adjusted p of at most {alpha}."
        )
    return " ".join(sentences + [INCOMPLETE] * (not answer.complete))


def _search(answer: Answer) -> str:
    if answer.lattice is not None:
        return (
            "building the minimal-generator lattice with Prince (Hamrouni, Ben Yahia and Slimani, 2005) at a "
            f"support of {answer.lattice.min_support:,}"
        )
    if answer.difference is not None:
        return "comparing two parts of them by Fisher's two-sided exact test, with Bonferroni's correction"
    if answer.sky is not None:
        return _skyline_search(answer)
    rules = answer.rules
    if answer.question == "partners":
        top, meet = answer.settings["top"], "less" if rules.avoid else "more"
        return f"seeking for each item up to {top} that it meets {meet} often than by chance"
    if answer.question == "worth":
        return "seeking the bundles of products that sell together, ranked by their takings"
    goal = "" if rules.target is None else f" for the group {class_text(answer.data, rules.target)}"
    longest = counted(answer.max_antecedent or 1, "conditions")
    return f"searching all rules of up to {longest}{goal} in which each condition adds to the others"


def _skyline_search(answer: Answer) -> str:
    assert answer.sky is not None
    measures = ", ".join(
        measure.name.replace("all_", "all-").replace("_", " ") for measure in answer.sky.measures
    )
    depth = f" to a depth of {answer.sky.depth}" * (answer.sky.depth > 1)
    patterns = f"finding the skypatterns ({measures}){depth} with ClosedSky (Vernerey et al., 2022)"
    if answer.ranking is None:
        return patterns
    most = answer.max_antecedent
    longest = "" if most is None else f" of up to {counted(most, 'conditions')}"
    if answer.rules.target is None:
        return f"{patterns} and their minimal non-redundant rules{longest} with SKY4MNR"
    return f"{patterns} and their rules{longest} for the group {class_text(answer.data, answer.rules.target)}"
