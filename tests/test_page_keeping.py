"""Nobody loses work: reloads, cut connections, restarts and second tabs, in real Chromium."""

import pytest
from browser import Tab, write_baskets
from playwright.sync_api import expect

from miner import Analysis

WITH_OAT = "baskets with oat, 60 also have tea"
REMEMBER_SOCKETS = """
const Socket = WebSocket;
window.sockets = [];
window.WebSocket = class extends Socket { constructor(...given) { super(...given); sockets.push(this); } };
"""


@pytest.fixture
def baskets(tmp_path):
    return write_baskets(
        tmp_path / "shop.csv", [["tea", "jam", "oat"]] * 60 + [["tea"], ["egg"], ["ham"]] * 40
    )


def start_work(tab, baskets):
    return tab.go("Data").upload("data", baskets).go("Rules").choose("Exclude", "jam").shows(WITH_OAT)


def test_a_reload_a_cut_connection_and_a_restart_return_to_the_work(context, own_server, baskets):
    context.add_init_script(REMEMBER_SOCKETS)
    with own_server("--server.disconnectedSessionTTL", "1") as (url, _):
        tab = start_work(Tab(context, url).open("?analysis=titanic"), baskets)
        context.set_offline(True)
        tab.page.evaluate("sockets.forEach(socket => socket.close())")
        tab.page.wait_for_timeout(2500)  # the server forgets the session
        context.set_offline(False)
        tab.page.wait_for_function("sockets.at(-1).readyState === WebSocket.OPEN")
        tab.settle().press("All rules (2)").shows(WITH_OAT)
        tab.page.reload()
        tab.settle().shows(WITH_OAT)
    with own_server(port=int(url.rpartition(":")[2])):
        tab.page.wait_for_function("sockets.at(-1).readyState === WebSocket.OPEN", timeout=90_000)
        tab.settle().go("Patterns").shows("oat + tea")
        expect(tab.sidebar).to_contain_text("180 baskets, 4 items")


def test_a_second_tab_goes_its_own_way_and_a_wrong_upload_costs_one_click(tab, baskets, tmp_path):
    start_work(tab.open(), baskets)
    second = Tab(tab.page.context, tab.url).open(f"?{tab.page.url.partition('?')[2]}").shows(WITH_OAT)
    second.choose("Exclude", "oat").shows("Nothing here beats chance")
    tab.page.reload()
    tab.settle().shows(WITH_OAT)
    second.page.reload()
    second.settle().shows("Nothing here beats chance").page.close()

    tab.go("Data").upload("data", write_baskets(tmp_path / "wrong.csv", ["ab", "ab", "c"])).go("Rules")
    tab.choose("Data", "Recent: shop.csv").shows(WITH_OAT)


def test_back_leaves_each_page_and_an_unknown_address_says_so(tab):
    tab.open("?analysis=titanic").press("Mr").go("Patterns").page.go_back()
    tab.settle().shows("rules from").page.go_back()
    tab.settle().shows("rules from").page.go_back()  # past the sample's own address
    assert tab.page.url == "about:blank"
    tab.open(f"?analysis={'0' * 32}").shows("no longer kept on this computer")


def test_a_saved_analysis_opens_and_takes_next_weeks_export(tab, baskets, tmp_path):
    Analysis(file=baskets, without=["jam", "egg"]).save(tmp_path / "weekly.skyminer", with_data=False)
    tab.open("data").upload("data", tmp_path / "weekly.skyminer").go("Rules").shows("It needs shop.csv")
    later = write_baskets(
        tmp_path / "later.csv", [["tea", "jam", "oat"]] * 60 + [["tea"], ["ham"], ["ham"]] * 40
    )
    tab.go("Data").upload("data", baskets).go("Rules").shows(WITH_OAT)
    tab.go("Data").upload("data", later).go("Rules").shows(WITH_OAT).shows("were set aside. Exclude: egg.")


def test_the_store_can_be_seen_emptied_and_turned_off(context, own_server, baskets, tmp_path):
    def kept():
        return [path for path in (tmp_path / "store").rglob("*") if path.is_file() and path.name != "off"]

    with own_server() as (url, _):
        tab = start_work(Tab(context, url).open(), baskets).go("Kept analyses").shows(str(tmp_path / "store"))
        assert len(kept()) == 2
        tab.press("Delete").shows("Nothing is kept").press("Keep my analyses on this computer")
        start_work(tab, baskets).page.reload()
        tab.settle().shows(WITH_OAT)
        assert kept() == []


def test_work_goes_on_where_nothing_can_be_written_and_a_shared_server_lists_nothing(
    context, own_server, baskets, tmp_path
):
    # The server stays on loopback. Allowing another host's name is what a proxy in front of it needs.
    hosts = ["--server.allowedHosts", "127.0.0.1", "--server.allowedHosts", "skyminer.example"]
    with own_server(*hosts) as (url, _):
        owner = start_work(Tab(context, url).open(), baskets).go("Kept analyses").shows("shop.csv")
        other = Tab(context, url).open("kept").shows("Nothing is kept")
        other.sidebar.get_by_role("combobox").first.click()
        expect(other.page.get_by_role("option").first).to_contain_text("Groceries")

        (tmp_path / "store").rename(tmp_path / "moved")
        (tmp_path / "store").write_text("a file where the folder should be")
        owner.go("Rules").choose("Exclude", "ham").shows(WITH_OAT)
        expect(owner.sidebar).to_contain_text("cannot be kept on disk")
