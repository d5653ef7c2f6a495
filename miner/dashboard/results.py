"""The tab's analysis at each stage. A stage is worked out again only when a setting that it needs changes."""

import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import TypeVar

import streamlit as st

from miner.analysis.answer import Answer
from miner.analysis.mining import Controls, Mining, skyline_keywords
from miner.analysis.options import MINED, NAMED, VIEW
from miner.analysis.preparing import Prepared, Stage, name_items, preparation_key, prepare, question_of
from miner.analysis.questions import QUESTIONS
from miner.analysis.settings import Settings
from miner.dashboard import state, waiting
from miner.dashboard.runs import Run
from miner.dashboard.text import aside, notice
from miner.model.words import counted
from miner.sky.quick import quick_support

T = TypeVar("T")
OFFER_AFTER = 8  # seconds of searching, after which a support that would finish is looked for


def remembered(purpose: str, key: Hashable, make: Callable[[], T]) -> T:
    """Brief work, done once for each `key`. `make` runs on another thread: no `state` or `st`."""
    return state.runs().start(purpose, key, lambda _: make()).result()


def named() -> Stage:
    """The data at the chosen level, before any filter or exclusion. The menus list its items."""
    analysis, loaded = state.analysis(), state.loaded()
    return remembered("named", analysis.key(NAMED), lambda: name_items(analysis, loaded))


def unrolled() -> Stage:
    """The data with its lookup table, but as single items whatever the level."""
    analysis, loaded = state.analysis().replace(level=None), state.loaded()
    if state.analysis()["level"] is None:
        return named()
    return remembered("unrolled", analysis.key(NAMED), lambda: name_items(analysis, loaded))


def question() -> str:
    return question_of(state.analysis(), named().data)


def prepared(settings: Settings | None = None, purpose: str = "prepared") -> Prepared:
    """The data that is mined. It can stand in a key: the same settings give the same object."""
    chosen, stage = settings or state.analysis(), named()
    return remembered(purpose, (stage, preparation_key(chosen, stage.data)), lambda: prepare(chosen, stage))


def controls(run: Run) -> Controls:
    return Controls(progress=run.report, stop=run.stop)


def answer() -> Answer:
    """The rules for the settings on screen, or the best so far. With neither, the page ends here."""
    analysis, found = state.analysis(), _mined("rules", Mining.rules)
    # The filter mines nothing, but is applied once and not on every click.
    return remembered("view", (found, analysis.key(VIEW)), lambda: _viewed(found, analysis))


def _viewed(found: Answer, analysis: Settings) -> Answer:
    viewed = replace(found, settings=analysis)
    _ = viewed.findings
    return viewed


def patterns() -> Answer:
    """The question's skyline, in the same way."""
    return answer() if QUESTIONS[question()].from_skyline else _mined("patterns", Mining.patterns)


def is_searching() -> bool:
    """Whether the search for the answer is still running after a moment's wait."""
    return not _started("rules", Mining.rules).wait(waiting.PATIENCE)


def _started(purpose: str, mine: Callable[[Mining], Answer]) -> Run[Answer]:
    analysis, data = state.analysis(), prepared()
    return state.runs().start(
        purpose, analysis.key(MINED), lambda run: mine(Mining(analysis, data, controls(run), run.show_early))
    )


def _mined(purpose: str, mine: Callable[[Mining], Answer]) -> Answer:
    data, run = prepared(), _started(purpose, mine)
    offer = _look_for_support(run, purpose)
    found = waiting.wait_for(run, "Searching", lambda: (_is_overdue(run), offer and offer.finished.is_set()))
    if run.finished.is_set():
        state.forget_run("offer")
        if not found.complete:
            text = "The search was stopped early: these are the best found so far, and better ones may exist."
            waiting.flag_incomplete(purpose, text)
    elif offer and offer.finished.is_set() and (support := offer.result()):
        with st.container(horizontal=True, vertical_alignment="center"):
            rows = counted(support, data.data.row_noun)
            notice(f"This may take long. It takes seconds if patterns in fewer than {rows} are left out.")
            st.button(
                f"Use a least support of {support:,}", on_click=state.change, kwargs={"min_support": support}
            )
    aside(*data.data.notes[len(named().data.notes) :])
    for caveat in found.caveats:
        notice(caveat, "warning")
    return found


def _is_overdue(run: Run[Answer]) -> bool:
    """Only a skyline shows its best so far, and only a skyline has a support to raise."""
    return run.early is not None and time.monotonic() > run.started + OFFER_AFTER


def _look_for_support(run: Run[Answer], purpose: str) -> Run[int | None] | None:
    if not _is_overdue(run):
        return None
    data = prepared()
    keywords = skyline_keywords(state.analysis(), data)
    return state.runs().start(
        "offer", (purpose, run.key), lambda offer: quick_support(data.data, offer.stop, **keywords)
    )
